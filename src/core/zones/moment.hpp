#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <limits>
#include <span>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/zones/lidar_sight.hpp"

namespace lookout {

// By when whatever the beam can find has been found again, and its cluster handed on.
inline Duration TurnAndAHalf(Duration turn_period) { return turn_period * 3 / 2; }

// A beam that passes within this of something may or may not find it.
constexpr float kGrazingM = 0.05F;

// The vehicle at a snapshot's instant.
struct Moment {
  Instant time;
  Duration turn_period{};  // Of the slowest lidar.
  PlanarPose pose;         // In the frame that tracks are kept in.
  Twist twist = Twist::Zero();
  std::span<const LidarSight> sights;  // Of the lidars that can be trusted.
  Instant last_driven = Instant::min();

  // What is lower than this above the floor is hidden from them all.
  [[nodiscard]] float LowestBeamOver(const Eigen::Vector2f& place_m) const {
    float lowest_m = std::numeric_limits<float>::infinity();
    for (const LidarSight& sight : sights) lowest_m = std::min(lowest_m, sight.LowestBeamOver(place_m));
    return lowest_m;
  }

  [[nodiscard]] float HighestBeamOver(const Eigen::Vector2f& place_m) const {
    float highest_m = 0;
    for (const LidarSight& sight : sights) highest_m = std::max(highest_m, sight.HighestBeamOver(place_m));
    return highest_m;
  }
};

}  // namespace lookout
