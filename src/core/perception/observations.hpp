#pragma once

#include "core/learning/experience.hpp"
#include "core/perception/health.hpp"
#include "core/tracking/tracker.hpp"

namespace lookout {

// Nothing is learned through smoke, from doubtful motion or from a degraded lidar.
bool IsFitToLearnFrom(const Health& health);

// Successive turns show much the same, so each track is looked at only now and then.
bool IsDueAnObservation(const CleanMatch& match);

Observation ObservationOf(const CleanMatch& match, const Tracker& tracker, std::uint32_t reset_count);

}  // namespace lookout
