#pragma once

#include <array>

#include "core/geometry/directions.hpp"
#include "core/map/planner_grid.hpp"
#include "core/map/world_map.hpp"
#include "core/zones/moment.hpp"

namespace lookout {

using RangeByDirection = std::array<float, kDirectionCount>;

// From the vehicle's origin. Infinite for none.
struct FreeRanges {
  RangeByDirection to_hazard_m;  // To the nearest solid, step or doubtful floor.
  RangeByDirection to_drop_m;
};

FreeRanges FreeRangesOf(const WorldMap& map, const Moment& moment);

// The grid's corner is given in the map's frame.
void DrawGrid(const WorldMap& map, const Moment& moment, PlannerGrid& grid);

}  // namespace lookout
