#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/camera/image_box.hpp"

namespace lookout {

// Finds things in pictures. This is all that a module and the program that loads it share.
class Detector {
 public:
  virtual ~Detector() = default;

  // Takes red, green and blue, row by row with no padding. The likeliest box comes first.
  virtual std::vector<ImageBox> Detect(std::span<const std::uint8_t> rgb, int width_px, int height_px) = 0;
};

}  // namespace lookout

// A module's only export. The caller owns the result. Its number rises with any change to what is above.
extern "C" [[gnu::visibility("default")]] lookout::Detector* LookoutNewDetector1(const char* model);
