#pragma once

#include <limits>
#include <vector>

#include "core/geometry/overlap.hpp"
#include "lab/proving/course.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

// What lies within this of the zone justifies a stop.
constexpr float kNearZoneM = 0.15F;

// The highest step that the vehicle can drive over.
constexpr float kDrivableStepM = 0.08F;

// A piece of something that the vehicle could run into, seen from above in the scene's frame.
struct TrueOutline {
  static constexpr ObjectId kTerrain = -1;  // Less the hazard's index.

  ObjectId id = 0;
  Footprint corners;
  float bottom_m = 0;  // Above the ground.
  float top_m = std::numeric_limits<float>::infinity();
};

// Of all that reaches into `area_m`, between the step and the headroom.
std::vector<TrueOutline> OutlinesIn(const Eigen::AlignedBox2f& area_m, const Course& course,
                                    const World& world, double time_s);

// Zero if they overlap.
float GapBetween(Corners one, Corners other);

}  // namespace lookout
