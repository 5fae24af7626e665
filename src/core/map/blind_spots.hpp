#pragma once

#include "core/map/map_moment.hpp"
#include "core/map/mark_store.hpp"

namespace lookout {

// The ways in which something can get out of sight at a place. It borrows what it is given.
class BlindSpots {
 public:
  static constexpr float kFallInATurnM = 0.45F;

  BlindSpots(const CellGrid& cells, const MarkStore& marks, const MapMoment& moment)
      : cells_(cells), marks_(marks), moment_(moment) {}

  // What the last look showed there.
  [[nodiscard]] const MapCell& CellAt(const Eigen::Vector2f& place_m) const;

  // Whether something of this height rises no more than `by_m` above the lowest beam.
  [[nodiscard]] bool IsAtRim(const Eigen::Vector2f& place_m, float top_m, float by_m = kFallInATurnM) const;

  // Whether somebody could lie under the beams this much nearer to the vehicle.
  [[nodiscard]] bool IsUnseenWithin(const Eigen::Vector2f& place_m, float reach_m) const;

  [[nodiscard]] bool IsBesideShadow(const Eigen::Vector2f& place_m, float top_m) const;
  [[nodiscard]] bool MayHaveMerged(const Eigen::Vector2f& place_m, bool was_sinking) const;

  // Whether the beams find a body near the mark, of which it may be the edge.
  [[nodiscard]] bool IsBacked(const Mark& mark, float within_m, float above_m, bool by_movers_only) const;

  // Whether it lies on something that has been there all along.
  [[nodiscard]] bool IsOnFixture(const Mark& mark) const;

 private:
  const CellGrid& cells_;
  const MarkStore& marks_;
  const MapMoment& moment_;
};

}  // namespace lookout
