#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/camera/camera_model.hpp"

namespace lookout {

struct SmokeModel;
class YamlValue;

struct CameraOptions {
  // A V4L2 device, or in replay a folder of images. Empty for the images that come with KITTI's scans.
  std::filesystem::path device{};
  std::filesystem::path calibration{};  // For messages.
  Intrinsics intrinsics{};              // Of no size if the calibration states none.
  Mount mount{};
  std::shared_ptr<const SmokeModel> smoke_model{};  // Null for the built-in one.

  [[nodiscard]] std::string CalibratedSizeInWords() const;
};

// One item of `cameras`. A KITTI calibration places the camera relative to `lidar`.
CameraOptions ReadCamera(const YamlValue& value, const Mount& lidar);

}  // namespace lookout
