#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/zones/zone.hpp"

namespace lookout {

constexpr std::size_t kMostProbes = 3072;

// Replaces `probes` with the places at which a zone's visibility is tried. Shadows and the limits of range
// run outwards to its sides, so those are tried closely; a grid finds the blind cones within.
void LayOutProbes(const Zone& zone, std::vector<Eigen::Vector2f>& probes);

}  // namespace lookout
