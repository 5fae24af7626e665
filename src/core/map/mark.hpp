#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/map/cell_grid.hpp"

namespace lookout {

// How far something may reach on beyond the beams: the length of a fork, or of most of a body.
constexpr float kOverhangM = 1.5F;

// Returns of something solid that lie above one another in one cell, in the map's frame.
struct Mark {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  float bottom_m = 0;
  float top_m = 0;
  float last_top_m = 0;  // In the last turn that hit it. Infinite if it reached the highest beam.
  float floor_m = 0;
  float bulk_m = 0;        // The most height that it has shown, here or on its way here.
  float pose_doubt_m = 0;  // As it stood at the last return.
  float risen_to_m = 0;    // Above its bottom, if only its top was last hit, and by the highest beam.
  Stamp born;
  Stamp hit;
  std::uint16_t next = 0;      // In its cell.
  std::uint8_t turns = 1;      // In which it was hit.
  std::uint8_t misses = 0;     // The looks since then.
  std::uint8_t disproofs = 0;  // Those of them in which rays passed through it.
  std::uint8_t crossed = 0;    // The bands of its heights through which they did, as bits.
  std::uint8_t hearsay = 0;    // Through how many other marks it has been handed that it moves.
  bool is_used : 1 = false;
  bool is_lone : 1 = false;      // A single return, which may be a flake.
  bool is_faint : 1 = false;     // No brighter than the haze around it.
  bool is_flake : 1 = false;     // Faint and single among others like it, and it has not recurred.
  bool moves : 1 = false;        // It came where rays had lately passed, and has not stayed yet.
  bool has_come : 1 = false;     // It was seen to come, so what was there before is no part of it.
  bool floats : 1 = false;       // A ray passes under it.
  bool is_at_rim : 1 = false;    // Only the highest or the lowest beam meets it.
  bool sticks_out : 1 = false;   // It moved in there with nothing else of it near, so it may reach on unseen.
  bool is_overhead : 1 = false;  // It rose out of the beams, and is somewhere between its heights.
  bool may_have_sunk : 1 = false;  // It was so low when it was last hit that it may be under the beams.
  bool was_bulky : 1 = false;      // At an earlier review.
  bool was_upright : 1 = false;    // On its way here.
  bool is_down : 1 =
      false;  // It was upright and has gone down beside unseen floor, so it may reach on there.
  bool is_gathered : 1 = false;
  bool has_heir : 1 = false;  // What made it has moved on.

  [[nodiscard]] bool is_doubtful() const { return is_lone || is_faint; }
  [[nodiscard]] float thickness_m() const { return top_m - bottom_m; }
};

}  // namespace lookout
