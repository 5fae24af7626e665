#pragma once

#include <bitset>
#include <cmath>
#include <cstddef>

#include "core/geometry/angles.hpp"

namespace lookout {

// Direction i holds the bearings from 5 i to 5 (i + 1) degrees, counter-clockwise from the vehicle's x axis.
constexpr std::size_t kDirectionCount = 72;
constexpr float kDirectionRad = kFullTurn<float> / kDirectionCount;
using Directions = std::bitset<kDirectionCount>;

// The bearing is within a turn of zero.
inline std::size_t DirectionOf(float bearing_rad) {
  return static_cast<std::size_t>(bearing_rad / kDirectionRad + 2 * kDirectionCount) % kDirectionCount;
}

inline float MiddleBearingRad(std::size_t direction) {
  return (static_cast<float>(direction) + 0.5F) * kDirectionRad;
}

}  // namespace lookout
