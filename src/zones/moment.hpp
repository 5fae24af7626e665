#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <limits>
#include <span>

#include "base/time.hpp"
#include "geometry/pose.hpp"
#include "zones/lidar_sight.hpp"

namespace lookout {

// By when whatever the beam can find has been found again, and its cluster handed on.
inline Duration TurnAndAHalf(Duration turn_period) { return turn_period * 3 / 2; }

// The vehicle at a snapshot's instant.
struct Moment {
  Instant time;
  Duration turn_period{};  // Of the slowest lidar.
  PlanarPose pose;         // In the frame that tracks are kept in.
  Twist twist = Twist::Zero();
  std::span<const LidarSight> sights;  // Of the lidars that can be trusted.

  // What is lower than this above the floor is hidden from them all.
  [[nodiscard]] float LowestBeamOver(const Eigen::Vector2f& place_m) const {
    float lowest_m = std::numeric_limits<float>::infinity();
    for (const LidarSight& sight : sights) lowest_m = std::min(lowest_m, sight.LowestBeamOver(place_m));
    return lowest_m;
  }
};

}  // namespace lookout
