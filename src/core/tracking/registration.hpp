#pragma once

#include <optional>

#include "core/tracking/outline.hpp"
#include "core/tracking/shape.hpp"
#include "core/tracking/sighting.hpp"

namespace lookout {

// Where a sighting puts a rigid body whose earlier outline, carried forward, is `expected` around `centre`.
// Nothing if the two are too unlike.
//
// Both outlines are touched with tangents on the side that faces the sensor. That needs no heading or size,
// so a poor guess at those is not taken for motion.
std::optional<Location> Register(const Outline& expected, const Location& centre, const Sighting& sighting);

}  // namespace lookout
