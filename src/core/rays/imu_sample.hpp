#pragma once

#include <Eigen/Core>

#include "core/base/time.hpp"

namespace lookout {

constexpr double kGravityMps2 = 9.80665;

// One reading of an inertial unit, along the axes of whatever carries it. It has not been checked.
struct ImuSample {
  Instant time;     // That it holds for.
  Instant arrival;  // At this host.
  Eigen::Vector3f rate_radps = Eigen::Vector3f::Zero();
  Eigen::Vector3f acceleration_mps2 = Eigen::Vector3f::Zero();  // At rest it points up, against gravity.
};

}  // namespace lookout
