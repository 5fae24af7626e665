#pragma once

#include <algorithm>
#include <cmath>

#include "core/camera/image.hpp"

namespace lookout {

// `level(x, y)` is clipped to a byte.
template <typename Level>
GreyImage Paint(int width_px, int height_px, Level level) {
  GreyImage image{width_px, height_px};
  for (int y = 0; y < height_px; ++y) {
    for (int x = 0; x < width_px; ++x) {
      image.pixels.push_back(static_cast<std::uint8_t>(std::clamp<float>(level(x, y), 0, 255)));
    }
  }
  return image;
}

// From -1 to 1, and the same for the same place.
inline float Speckle(unsigned x, unsigned y) {
  unsigned bits = (x * 0x9E3779B1U) ^ (y * 0x85EBCA77U);
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
  return static_cast<float>((bits ^ (bits >> 13)) >> 16) / 32768 - 1;
}

}  // namespace lookout
