#pragma once

#include <span>

#include "core/motion/alignment.hpp"

namespace lookout {

// How far one turn's landmarks must be moved to lie on those of the turn before.
struct FoundShift {
  PlanarPose shift;  // Of the vehicle, seen from where it was expected.
  Alignment alignment;
  bool is_ambiguous = false;  // Another fits as well, as beside evenly spaced posts.
};

// Tries every motion up to 35 m/s and 75 degrees a second away from the expected one, at 10 Hz. What was
// expected stands unless another fits clearly better.
FoundShift SearchMotion(const LandmarkMap& turn_before, std::span<const Landmark> landmarks,
                        const PlanarPose& expected, const Twist& twist, Instant time);

}  // namespace lookout
