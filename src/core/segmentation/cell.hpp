#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"
#include "core/geometry/polygon.hpp"
#include "core/geometry/wedge.hpp"

namespace lookout {

// The value or zero. Compilers make a branch of std::max with a constant, and a gap's sign cannot be
// foreseen.
inline float Positive(float value) { return (value + std::abs(value)) / 2; }

// The obstacle returns in one bin of one wedge. Clusters are made of cells, of which there are far fewer.
struct Cell {
  WedgeNumber wedge = 0;
  int bin = 0;
  std::uint32_t first_point = 0;  // In its wedge.
  std::uint32_t point_count = 0;

  float near_m = 0;
  float far_m = 0;
  float from_rad = 0;  // From the wedge's middle, the way the beam moves.
  float to_rad = 0;
  float bottom_m = 0;
  float top_m = 0;
  float ground_m = 0;
  bool low = false;  // No higher than a kerb.
  bool may_be_ground = false;
  bool faint = false;  // Ground, unless BumpFinder bears it out before it is released.

  // CellLinker's union-find forest, whose roots are the oldest cells.
  struct Link {
    Cell* parent = nullptr;
    Cell* host = nullptr;     // Of a low cell: something tall that it is the foot of.
    WedgeNumber reach = 0;    // Of a root: the last wedge that could still join it.
    std::uint32_t tally = 0;  // Of a root: scratch for gathering its cells.
    Cell* adopter = nullptr;  // Of a low root: the host of one of its cells.
    // Of a root: its cells in earlier wedges need not wait for the rest.
    WedgeNumber release_before = std::numeric_limits<WedgeNumber>::min();
    bool sprawls = false;  // Of a low root: it is too long to be adopted whole.
    bool cut = false;
    bool released = false;
  } link{};
};

// What is left of a wedge once the ground is taken out.
struct ObstacleWedge {
  Eigen::Vector2f along = Eigen::Vector2f::UnitX();
  Eigen::Vector2f across = Eigen::Vector2f::UnitY();
  Instant time;
  std::vector<Cell> cells;             // Outwards.
  std::vector<Point> points;           // Cell by cell.
  std::vector<std::uint64_t> indices;  // Of those, if anyone wants labels.

  [[nodiscard]] Eigen::Vector2f Place(float range_m, float angle_rad) const {
    return range_m * (along + angle_rad * across);
  }

  // A turn has gone by since it was last written, and with it most of the cache.
  void Prefetch() const {
    for (const Cell& cell : cells) __builtin_prefetch(&cell, 1);
    for (std::size_t i = 0; i < points.size(); i += 4) __builtin_prefetch(&points[i], 1);
  }

  // 1 if the front of a convex object turns left as the beam passes over it, else -1.
  [[nodiscard]] float FrontTurnSign() const { return Cross(along, across) < 0 ? 1 : -1; }
};

// The last turn's wedges.
class ObstacleGrid {
 public:
  ObstacleWedge& operator[](WedgeNumber number) { return wedges_[WedgeSlot(number)]; }
  const ObstacleWedge& operator[](WedgeNumber number) const { return wedges_[WedgeSlot(number)]; }

  [[nodiscard]] Eigen::Vector2f Middle(const Cell& cell) const {
    return (*this)[cell.wedge].Place((cell.near_m + cell.far_m) / 2, (cell.from_rad + cell.to_rad) / 2);
  }

 private:
  std::vector<ObstacleWedge> wedges_{kWedgeCount};
};

// Cells in the order of the sweep. They may run on over the end of a cloud into its beginning.
using CellSpan = std::span<const Cell*>;

}  // namespace lookout
