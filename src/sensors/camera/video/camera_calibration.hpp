#pragma once

#include <Eigen/Geometry>
#include <filesystem>
#include <string>

#include "core/camera/camera_model.hpp"

// The files that describe a camera. Everything here throws InputError.
namespace lookout {

// KITTI's raw set keeps a calibration in two files.
constexpr const char* kKittiOpticsFile = "calib_cam_to_cam.txt";
constexpr const char* kKittiMountFile = "calib_velo_to_cam.txt";

struct TextFile {
  std::filesystem::path path;
  std::string content;
};

// As ROS's camera_calibration writes it. It is taken to describe the unrectified image.
Intrinsics ParseCameraInfo(const TextFile& file);

// The left colour camera, in whose picture KITTI is labelled.
struct KittiCamera {
  Eigen::Isometry3d from_lidar;            // To the rectified frame: x right, y down, z forward.
  Eigen::Matrix<double, 3, 4> projection;  // From that frame to pixels.
  Eigen::Vector2i size_px{0, 0};           // Only the raw set states it.

  [[nodiscard]] Intrinsics ToIntrinsics() const;
  [[nodiscard]] Mount ToMount(const Mount& lidar) const;
};

// In the object and the tracking set, both are the same file.
KittiCamera ParseKittiCamera(const TextFile& optics, const TextFile& mount);

}  // namespace lookout
