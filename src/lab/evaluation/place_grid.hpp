#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>
#include <vector>

#include "lab/evaluation/upright_box.hpp"

namespace lookout {

// A scan's places by square cells, so that finding a box's points costs what lies near it and not the scan.
class PlaceGrid {
 public:
  // NaN places are left out.
  explicit PlaceGrid(std::span<const Eigen::Vector3f> places_m);

  // The indices of all that lie, from above, in the box grown by the margin, and of some beside it.
  [[nodiscard]] std::vector<std::uint32_t> Near(const UprightBox& box, float margin_m) const;

 private:
  std::vector<std::uint32_t> indices_;  // By cell.
  std::vector<std::uint32_t> starts_;   // Of each cell's indices, and then their end.
};

}  // namespace lookout
