#pragma once

#include <Eigen/Core>
#include <boost/container/static_vector.hpp>
#include <cstddef>

#include "core/geometry/shapes.hpp"
#include "core/segmentation/cell.hpp"

namespace lookout {

// What a group of cells takes up of one wedge.
struct Slice {
  const ObstacleWedge* wedge = nullptr;
  const Cell* nearest = nullptr;
  const Cell* fullest = nullptr;
  std::size_t first_cell = 0;  // Within the group.
  float far_m = 0;
  float from_rad = 0;
  float to_rad = 0;
  float top_m = 0;

  [[nodiscard]] Eigen::Vector2f Front() const {
    return wedge->Place(nearest->near_m, (nearest->from_rad + nearest->to_rad) / 2);
  }
};

// A group of cells as the sensor sees it, wedge by wedge in the order of the sweep.
using Silhouette = boost::container::static_vector<Slice, kWedgeCount>;

void TraceSilhouette(const ObstacleGrid& grid, CellSpan cells, Silhouette& silhouette);

// The convex polygon around a silhouette that spans less than half a turn.
Footprint Enclose(const Silhouette& silhouette);

}  // namespace lookout
