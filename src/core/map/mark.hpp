#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/map/cell_grid.hpp"

namespace lookout {

// How far something may reach on beyond the beams: the length of a fork, or of most of a body.
constexpr float kOverhangM = 1.5F;

// From one mark of a surface to the next.
constexpr float kNextMarkM = 0.15F;

// From one part of a body to the next, and to where it is a turn later.
constexpr float kTouchingM = 0.2F;
constexpr float kLimbM = 0.35F;
constexpr float kStrideM = 0.55F;

// From the shin of somebody who moves to their toes.
constexpr std::uint8_t kFootCm = 25;

// Less than two rings of something is too little to be missed.
constexpr float kLeastBulkM = 0.1F;

// Returns of something solid that lie above one another in one cell, in the map's frame.
struct Mark {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  float bottom_m = 0;
  float top_m = 0;
  float last_top_m = 0;  // In the last turn that hit it. Infinite if no ray above it got that far.
  float shown_m = 0;     // How much of its height the beams met then.
  float floor_m = 0;
  float pose_doubt_m = 0;  // As it stood when its place was last sure.
  float risen_to_m = 0;    // Above its bottom, if its lower part had gone at the last hit.
  Stamp born;
  Stamp hit;
  std::uint16_t next = 0;        // In its cell.
  std::uint16_t mover = 0;       // The one that it is part of, counted from 1.
  std::uint8_t turns = 1;        // In which it was hit.
  std::uint8_t misses = 0;       // The looks since then.
  std::uint8_t disproofs = 0;    // Those of them in which rays passed through it.
  std::uint8_t crossed = 0;      // The bands of its heights through which they did, as bits.
  std::uint8_t overhang_cm = 0;  // How far what made it may reach on, unseen, towards the lidar.
  bool is_used : 1 = false;
  bool is_lone : 1 = false;       // A single return, which may be a flake.
  bool is_faint : 1 = false;      // No brighter than the haze around it.
  bool is_flake : 1 = false;      // Faint and single among others like it, and it has not recurred.
  bool has_arrived : 1 = false;   // Rays had passed through its place just before.
  bool has_come : 1 = false;      // That, or it was part of a mover. What was there before is no part of it.
  bool floats : 1 = false;        // A ray passes under it.
  bool is_at_rim : 1 = false;     // Only the highest or the lowest beam meets it.
  bool reaches_over : 1 = false;  // Its overhang is above the highest beam, and lasts as long as it does.
  bool floated : 1 = false;       // In the turn before the last that hit it.
  bool is_overhead : 1 = false;   // It rose out of the beams, and is somewhere between its heights.
  bool is_topless : 1 = false;    // The highest beam has met it, and none has been above it.
  bool is_gathered : 1 = false;

  [[nodiscard]] bool is_doubtful() const { return is_lone || is_faint; }
  [[nodiscard]] bool moves() const { return mover != 0; }
  [[nodiscard]] float thickness_m() const { return top_m - bottom_m; }
};

}  // namespace lookout
