#pragma once

#include <Eigen/Core>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"

namespace lookout {

// What the odometry must know of a lidar.
struct OdometryLidar {
  Mount mount;
  float min_range_m = 0;
  float max_range_m = 0;
};

// The vehicle's motion, seen from above, as one source knew it at one instant.
struct MotionEstimate {
  Instant time;
  PlanarPose pose;
  Twist twist = Twist::Zero();
  Eigen::Matrix3d twist_covariance = Eigen::Matrix3d::Zero();

  [[nodiscard]] PlanarPose PoseAt(Instant when) const { return pose * Travel(twist, Seconds(when - time)); }
};

}  // namespace lookout
