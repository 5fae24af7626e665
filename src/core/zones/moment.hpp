#pragma once

#include <Eigen/Geometry>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"

namespace lookout {

// The vehicle at a snapshot's instant.
struct Moment {
  Instant time;
  PlanarPose pose;  // In the frame that the map and the tracks are kept in.
  Twist twist = Twist::Zero();
  bool sees = false;  // Some lidar can be trusted.

  [[nodiscard]] Eigen::Isometry2f IntoMap() const { return pose.Transform().cast<float>(); }
  [[nodiscard]] Eigen::Isometry2f IntoVehicle() const { return pose.Inverse().Transform().cast<float>(); }
};

}  // namespace lookout
