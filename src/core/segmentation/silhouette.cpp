#include "core/segmentation/silhouette.hpp"

#include <algorithm>
#include <ranges>

#include "core/geometry/polygon.hpp"

namespace lookout {

void TraceSilhouette(const ObstacleGrid& grid, CellSpan cells, Silhouette& silhouette) {
  silhouette.clear();
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = *cells[i];
    if (silhouette.empty() || silhouette.back().nearest->wedge != cell.wedge) {
      silhouette.push_back(
          {&grid[cell.wedge], &cell, &cell, i, cell.far_m, cell.from_rad, cell.to_rad, cell.top_m});
    }
    Slice& slice = silhouette.back();
    if (cell.point_count > slice.fullest->point_count) slice.fullest = &cell;
    slice.far_m = cell.far_m;
    slice.top_m = std::max(slice.top_m, cell.top_m);
    slice.from_rad = std::min(slice.from_rad, cell.from_rad);
    slice.to_rad = std::max(slice.to_rad, cell.to_rad);
  }
}

// Bearing and range serve Andrew's monotone chain as well as x and y do, and the slices are already in order.
Footprint Enclose(const Silhouette& silhouette) {
  // The margins give an area even to a single column of returns.
  constexpr float kMarginM = 0.01F;
  constexpr float kMarginRad = 0.05F * kWedgeRad;
  const auto from_rad = [](const Slice& slice) {
    return std::clamp(slice.from_rad - kMarginRad, -0.499F * kWedgeRad, 0.45F * kWedgeRad);
  };
  const auto to_rad = [](const Slice& slice) {
    return std::clamp(slice.to_rad + kMarginRad, -0.45F * kWedgeRad, 0.499F * kWedgeRad);
  };

  const float turn_sign = silhouette.front().wedge->FrontTurnSign();
  boost::container::static_vector<Eigen::Vector2f, 4 * kWedgeCount> hull;
  for (const Slice& slice : silhouette) {
    const float near_m = std::max(slice.nearest->near_m - kMarginM, kMarginM);
    ExtendConvexChain(hull, slice.wedge->Place(near_m, from_rad(slice)), 1, turn_sign);
    ExtendConvexChain(hull, slice.wedge->Place(near_m, to_rad(slice)), 1, turn_sign);
  }
  const std::size_t kept = hull.size() + 1;
  for (const Slice& slice : std::views::reverse(silhouette)) {
    ExtendConvexChain(hull, slice.wedge->Place(slice.far_m + 2 * kMarginM, to_rad(slice)), kept, turn_sign);
    ExtendConvexChain(hull, slice.wedge->Place(slice.far_m + 2 * kMarginM, from_rad(slice)), kept, turn_sign);
  }
  if (turn_sign < 0) std::ranges::reverse(hull);
  return SimplifyOutwards({hull.data(), hull.size()});
}

}  // namespace lookout
