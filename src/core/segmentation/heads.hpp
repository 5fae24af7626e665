#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>

#include "core/segmentation/cell.hpp"

namespace lookout {

// Two people close together, one partly behind the other, show no dip in their outline. Seen from above,
// their heads are still two peaks.
struct HeadPair {
  std::array<Eigen::Vector2f, 2> places_m;
  bool has_company = false;  // More than a stray hand or foot belongs to neither.

  // Whether a place is within a stride of that head, and nearer to it than to the other.
  [[nodiscard]] bool Owns(std::size_t head, const Eigen::Vector2f& place_m) const;
};

// The two highest heads among cells that cover no more than a small group does.
std::optional<HeadPair> FindHeadPair(const ObstacleGrid& grid, CellSpan cells);

}  // namespace lookout
