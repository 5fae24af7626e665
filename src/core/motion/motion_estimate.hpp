#pragma once

#include <Eigen/Core>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"

namespace lookout {

// The vehicle's motion as one source knew it at one instant.
struct MotionEstimate {
  Instant time;
  PlanarPose pose;
  Twist twist = Twist::Zero();
  Eigen::Matrix3d twist_covariance = Eigen::Matrix3d::Zero();

  [[nodiscard]] PlanarPose PoseAt(Instant when) const { return pose * Travel(twist, Seconds(when - time)); }
};

}  // namespace lookout
