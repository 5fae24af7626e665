#include "core/camera/camera_model.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace lookout {

Intrinsics Intrinsics::Ideal(int width_px, int height_px, float horizontal_view_rad) {
  const Eigen::Vector2f size_px(width_px, height_px);
  return {.width_px = width_px,
          .height_px = height_px,
          .focal_px = Eigen::Vector2f::Constant(size_px.x() / 2 / std::tan(horizontal_view_rad / 2)),
          .centre_px = (size_px.array() - 1) / 2};
}

// NOLINTNEXTLINE(modernize-pass-by-value): moving it would copy it too.
CameraModel::CameraModel(const Intrinsics& intrinsics, const Mount& mount)
    : intrinsics_(intrinsics),
      mount_(mount),
      to_optical_(Eigen::Matrix3f{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}} * mount.Rotation().transpose()) {
  constexpr float kStepRad = Radians(0.25F);
  constexpr int kSteps = 356;
  float last_radius = 0;
  for (int step = 1; step <= kSteps; ++step) {
    const float ideal = std::tan(static_cast<float>(step) * kStepRad);
    const float radius = (Distort({ideal, 0}) - Distort({-ideal, 0})).x();
    if (!(radius > last_radius)) break;
    last_radius = radius;
    widest_radius_ = ideal;
  }
}

Eigen::Vector2f CameraModel::Distort(const Eigen::Vector2f& ideal) const {
  const auto& k = intrinsics_.distortion;
  const float r2 = ideal.squaredNorm();
  if (intrinsics_.is_fisheye) {
    const float angle_rad = std::atan(std::sqrt(r2));
    const float a2 = angle_rad * angle_rad;
    return ideal.normalized() * angle_rad * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
  }
  const float radial =
      (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
  const Eigen::Vector2f tangential(k[3], k[2]);
  return ideal * (radial + 2 * tangential.dot(ideal)) + tangential * r2;
}

std::optional<Eigen::Vector2f> CameraModel::Project(const Eigen::Vector3f& place_m) const {
  const Eigen::Vector3f optical_m = to_optical_ * (place_m - mount_.position_m);
  if (!(optical_m.head<2>().norm() < widest_radius_ * optical_m.z())) return std::nullopt;
  Eigen::Array2f pixel_px =
      Distort(optical_m.hnormalized()).cwiseProduct(intrinsics_.focal_px) + intrinsics_.centre_px;
  const Eigen::Array2f size_px(intrinsics_.width_px, intrinsics_.height_px);
  if (!((pixel_px >= -0.5F).all() && (pixel_px < size_px - 0.5F).all())) return std::nullopt;
  return pixel_px;
}

// Newton's method, from where the pixel would look without a lens.
Eigen::Vector3f CameraModel::Ray(const Eigen::Vector2f& pixel_px) const {
  constexpr int kMostRounds = 20;
  constexpr float kCloseEnough = 1e-6F;
  const auto bounded = [&](const Eigen::Vector2f& ideal) -> Eigen::Vector2f {
    return ideal.norm() > widest_radius_ ? ideal.normalized() * widest_radius_ : ideal;
  };
  const Eigen::Vector2f wanted = (pixel_px - intrinsics_.centre_px).cwiseQuotient(intrinsics_.focal_px);
  Eigen::Vector2f ideal = bounded(wanted);
  for (int round = 0; round < kMostRounds; ++round) {
    const Eigen::Vector2f reached = Distort(ideal);
    if ((wanted - reached).norm() < kCloseEnough) break;
    const float nudge = 1e-3F * (1 + ideal.norm());
    Eigen::Matrix2f slopes;
    slopes << Distort(ideal + Eigen::Vector2f(nudge, 0)) - reached,
        Distort(ideal + Eigen::Vector2f(0, nudge)) - reached;
    const Eigen::Vector2f step = slopes.inverse() * (wanted - reached) * nudge;
    if (!step.allFinite()) break;
    ideal = bounded(ideal + step);
  }
  return to_optical_.transpose() * ideal.homogeneous().normalized();
}

}  // namespace lookout
