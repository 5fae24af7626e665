#pragma once

#include <cstddef>
#include <optional>

#include "core/geometry/shapes.hpp"
#include "core/segmentation/silhouette.hpp"

namespace lookout {

// Where to cut a group of cells so that its footprint covers no free floor, and holds one thing. Each rule
// gives the index of the first slice after the cut, or nothing if it finds no fault.

// Around the sensor, as a room's walls lie, no convex footprint will do.
std::optional<std::size_t> CutIfSurrounding(const Silhouette& silhouette);

// Beams went into a hollow in its front, such as a corner of a room or the gap between two parked cars.
std::optional<std::size_t> CutAtHollow(const Silhouette& silhouette);

// People who walk shoulder to shoulder have no gap between them but that between their heads.
std::optional<std::size_t> CutBetweenHeads(const Silhouette& silhouette);

// Wider than any vehicle, it is a corner of something whose inside may well be open.
std::optional<std::size_t> CutIfTooWide(const Silhouette& silhouette, const OrientedBox& box, bool low);

}  // namespace lookout
