#pragma once

#include "core/geometry/pose.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

// Keeps the corners of a swept zone apart.
constexpr double kLeastSweptMarginM = 0.02;

// A convex polygon around all that the vehicle's outline and margin cover until it stands. It goes on at its
// speed and yaw rate for the reaction time, and then brakes along the same arc. The speed and the yaw rate
// may each be the measured or the commanded one. Both twists are finite.
ZoneCorners SweptCorners(const Stopping& stopping, const Twist& measured, const Twist& commanded);

// The outline and its margin.
inline ZoneCorners StandingCorners(const Stopping& stopping) {
  return SweptCorners(stopping, Twist::Zero(), Twist::Zero());
}

}  // namespace lookout
