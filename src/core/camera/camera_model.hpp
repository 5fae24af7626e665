#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>

#include "core/geometry/pose.hpp"

namespace lookout {

// A pinhole and its lens, as OpenCV and ROS describe them. The centre of the top left pixel is (0, 0).
struct Intrinsics {
  int width_px = 0;
  int height_px = 0;
  Eigen::Vector2f focal_px = Eigen::Vector2f::Ones();
  Eigen::Vector2f centre_px = Eigen::Vector2f::Zero();

  bool is_fisheye = false;            // ROS's `equidistant`, whose distortion is k1 to k4.
  std::array<float, 8> distortion{};  // Otherwise k1, k2, p1, p2, k3, k4, k5, k6.

  // Without distortion, and centred.
  static Intrinsics Ideal(int width_px, int height_px, float horizontal_view_rad);
};

// Relates places in the vehicle frame to pixels. With no rotation in its mount a camera looks along x,
// upright.
class CameraModel {
 public:
  CameraModel(const Intrinsics& intrinsics, const Mount& mount);

  // Nothing if the place is out of the picture.
  [[nodiscard]] std::optional<Eigen::Vector2f> Project(const Eigen::Vector3f& place_m) const;

  // The unit vector, along the vehicle's axes, that a pixel looks along.
  [[nodiscard]] Eigen::Vector3f Ray(const Eigen::Vector2f& pixel_px) const;

  [[nodiscard]] const Intrinsics& intrinsics() const { return intrinsics_; }
  [[nodiscard]] const Mount& mount() const { return mount_; }

 private:
  [[nodiscard]] Eigen::Vector2f Distort(const Eigen::Vector2f& ideal) const;

  Intrinsics intrinsics_;
  Mount mount_;
  Eigen::Matrix3f to_optical_;  // Whose x is right, y down and z forward.
  float widest_radius_ = 0;     // Beyond it the lens's polynomial may fold back into the picture.
};

}  // namespace lookout
