#pragma once

#include <cstdint>
#include <string>

#include "core/camera/image.hpp"

namespace lookout {

// A ramp from left to right, which `shift` brightens.
inline GreyImage Ramp(int width_px, int height_px, int shift = 0) {
  GreyImage image{width_px, height_px};
  for (int i = 0; i < width_px * height_px; ++i) {
    image.pixels.push_back(static_cast<std::uint8_t>(40 + i % width_px * 120 / width_px + shift % 64));
  }
  return image;
}

// As ROS's calibrator writes it.
inline std::string CameraInfo(int width_px, int height_px, const std::string& model = "plumb_bob",
                              const std::string& coefficients = "-0.1, 0.02, 0.001, 0.002, 0.") {
  using std::to_string;
  return "image_width: " + to_string(width_px) + "\nimage_height: " + to_string(height_px) +
         "\ncamera_name: front\ncamera_matrix:\n  rows: 3\n  cols: 3\n  data: [500., 0., " +
         to_string(width_px / 2) + ",\n    0., 510., " + to_string(height_px / 2) + ", 0., 0., 1.]\n" +
         "distortion_model: " + model + "\ndistortion_coefficients:\n  rows: 1\n  data: [" + coefficients +
         "]\n";
}

// Of KITTI's object set, for pictures of 64 by 48. The camera is 1 m ahead of the lidar and 0.1 m to its
// left.
constexpr const char* kKittiCalibration =
    "P2: 50 0 32 5 0 50 24 0 0 0 1 0\nR0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: 0 -1 0 0 0 0 -1 0 1 0 0 "
    "-1\n";

}  // namespace lookout
