#pragma once

#include <array>

#include "core/geometry/directions.hpp"
#include "core/geometry/overlap.hpp"

namespace lookout {

using RangeByDirection = std::array<float, kDirectionCount>;

// Shortens each range to the nearest that a convex polygon comes to the origin in its direction.
void ShortenTo(Corners polygon, RangeByDirection& ranges_m);

}  // namespace lookout
