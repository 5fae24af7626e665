#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/input_error.hpp"
#include "core/camera/image.hpp"
#include "io/text/text_matrix.hpp"
#include "sensors/camera/video/camera_calibration.hpp"

namespace lookout {
namespace {

// The first that has one of the names that KITTI's sets give it.
template <int Rows, int Columns>
Eigen::Matrix<double, Rows, Columns> FindMatrix(const TextFile& file,
                                                std::initializer_list<std::string_view> keys) {
  for (TextLines lines(file.path, file.content); lines.Next();) {
    for (const std::string_view key : keys) {
      if (HasKey(lines, key)) return ReadMatrix<Rows, Columns>(lines, 1);
    }
  }
  throw InputError(fmt::format("{} has no line {}", file.path.string(), *keys.begin()));
}

}  // namespace

KittiCamera ParseKittiCamera(const TextFile& optics, const TextFile& mount) {
  KittiCamera camera{Eigen::Isometry3d::Identity(), FindMatrix<3, 4>(optics, {"P2", "P_rect_02"})};
  const Eigen::Matrix<double, 3, 4>& p = camera.projection;
  if (std::min(p(0, 0), p(1, 1)) < 1 || p(1, 0) != 0 || p(2, 0) != 0 || p(2, 1) != 0 || p(2, 2) != 1) {
    throw InputError(optics.path.string() + ": the projection of camera 2 is not that of a pinhole");
  }
  if (optics.path != mount.path) {
    camera.from_lidar.linear() = FindMatrix<3, 3>(mount, {"R"});
    camera.from_lidar.translation() = FindMatrix<3, 1>(mount, {"T"});
    for (TextLines lines(optics.path, optics.content); lines.Next();) {
      if (!HasKey(lines, "S_rect_02")) continue;
      const Eigen::Vector2d size_px = ReadMatrix<2, 1>(lines, 1);
      if (size_px.minCoeff() < 1 || size_px.maxCoeff() > kMaxImageSidePx) lines.Refuse("not an image's size");
      camera.size_px = size_px.cast<int>();
    }
  } else {
    camera.from_lidar.affine() = FindMatrix<3, 4>(mount, {"Tr_velo_to_cam", "Tr_velo_cam"});
  }
  camera.from_lidar.prerotate(FindMatrix<3, 3>(optics, {"R0_rect", "R_rect", "R_rect_00"}));
  if (!camera.from_lidar.linear().isUnitary(0.01)) {
    throw InputError(mount.path.string() + ": what leads from the lidar to the camera is no rotation");
  }
  return camera;
}

Intrinsics KittiCamera::ToIntrinsics() const {
  return {.width_px = size_px.x(),
          .height_px = size_px.y(),
          .focal_px = projection.diagonal().head<2>().cast<float>(),
          .centre_px = projection.col(2).head<2>().cast<float>()};
}

// The projection's last column holds this camera's offset from the rectified frame.
Mount KittiCamera::ToMount(const Mount& lidar) const {
  const Eigen::Vector3d offset_m = projection.leftCols<3>().inverse() * projection.col(3);
  const Eigen::Isometry3f to_lidar = (Eigen::Translation3d(offset_m) * from_lidar).inverse().cast<float>();
  const Eigen::Matrix3f optical_axes = lidar.Rotation() * to_lidar.linear();
  const Eigen::Vector3f forward = optical_axes.col(2);
  return {.position_m = lidar.position_m + lidar.Rotation() * to_lidar.translation(),
          .roll_rad = std::atan2(-optical_axes(2, 0), -optical_axes(2, 1)),
          .pitch_rad = std::atan2(-forward.z(), forward.head<2>().norm()),
          .yaw_rad = std::atan2(forward.y(), forward.x())};
}

}  // namespace lookout
