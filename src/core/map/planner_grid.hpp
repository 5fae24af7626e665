#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/pose.hpp"

namespace lookout {

enum class GridState : std::uint8_t { kUnknown, kFree, kOccupied };

// The map around the vehicle, seen from above. Cell (x, y) is item `y * kSide + x`.
struct PlannerGrid {
  static constexpr int kSide = 200;

  PlanarPose corner;  // The outer corner of cell (0, 0) and the way of x, in the odometry frame.
  float cell_m = 0;
  std::vector<GridState> states = std::vector<GridState>(std::size_t{kSide} * kSide);
  // Of the top of what occupies a cell, above the ground and at most 255. 0 for a drop, and for other cells.
  std::vector<std::uint8_t> heights_cm = std::vector<std::uint8_t>(std::size_t{kSide} * kSide);
};

}  // namespace lookout
