#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/segmentation/cell.hpp"

namespace lookout {

// Cells that hang together, with no gap wider than the beams' own spacing explains.
struct Component {
  CellSpan cells;
  bool cut = false;  // It goes on beyond one of its ends.
};

// Joins neighbouring cells wedge after wedge, and gives up each component once the beam has left it.
class CellLinker {
 public:
  // A room's walls never end, so what has been open for long is cut. Cutting only before every so many wedges
  // puts the cuts in the same places turn after turn.
  static constexpr int kCutStride = kWedgeCount / 8;
  static constexpr int kLongestOpenWedges = kWedgeCount / 2;

  CellLinker(float beam_spacing_rad, std::size_t cell_capacity);

  // The gap along the beam that still joins two cells.
  [[nodiscard]] float RadialTolerance(float range_m) const;

  // Takes the next wedge.
  void Link(ObstacleGrid& grid, WedgeNumber number);

  // The components that no wedge from `next` on can join, valid until the next call. While packets flow it
  // must be called at least before every multiple of kCutStride.
  std::span<const Component> Release(WedgeNumber next);
  std::span<const Component> ReleaseAll();

  // The tall components that have been open for some time and go on, valid until the next call.
  std::span<const Component> LongOpen(WedgeNumber next);

  // Lets the next `Release` have what one of those holds before a wedge.
  static void CutBefore(const Component& open, WedgeNumber wedge);

 private:
  struct Neighbourhood;

  [[nodiscard]] Neighbourhood Around(const Cell& cell) const;
  void LinkOutwards(std::span<Cell> cells) const;
  void LinkWedges(std::span<Cell> earlier, int wedges_apart);
  void AdoptSmallLowThings(WedgeNumber next);
  std::span<const Component> GroupChosen();
  template <typename IsDone>
  std::span<const Component> ReleaseIf(IsDone is_done);

  float radial_growth_;
  // Of the newest wedge, outwards: those that may have a neighbour further back.
  std::vector<Cell*> seekers_;
  std::vector<Cell*> open_;  // In the order of the sweep, as are the next two.
  std::vector<Cell*> chosen_;
  std::vector<Cell*> roots_;
  std::vector<const Cell*> grouped_;
  std::vector<Component> components_;
};

}  // namespace lookout
