#pragma once

#include <cstdint>
#include <vector>

namespace lookout {

constexpr int kMaxImageSidePx = 8192;

// Row by row from the top left, with no padding.
struct GreyImage {
  int width_px = 0;
  int height_px = 0;
  std::vector<std::uint8_t> pixels{};
};

}  // namespace lookout
