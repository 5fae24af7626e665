#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/segmentation/cell.hpp"

namespace lookout {

// The tolerance that keeps a car in one piece joins a person to whatever they stand by. This finds upright
// things of a person's size that have a little air all round them, bar an arm or a foot.
class FigureFinder {
 public:
  struct Figure {
    WedgeNumber origin = 0;  // Of the angles.
    float near_m = 0;
    float far_m = 0;
    float from_rad = 0;
    float to_rad = 0;
    float bottom_m = 0;  // Above the ground, as is the top.
    float top_m = 0;
    std::uint32_t point_count = 0;

    // Its trunk, and the limbs that stick out of it.
    [[nodiscard]] bool Owns(const Cell& cell) const;
  };

  explicit FigureFinder(std::size_t cell_capacity);

  // Valid until the next call. There are none if the cells are only one.
  std::span<const Figure> Find(CellSpan cells);

 private:
  struct Trunk {
    Figure extent;
    std::uint32_t parent = 0;
  };

  void LinkTrunks();
  std::uint32_t Root(std::uint32_t trunk);

  std::vector<Trunk> trunks_;  // The cells that hold a good height of returns.
  std::vector<Figure> figures_;
};

}  // namespace lookout
