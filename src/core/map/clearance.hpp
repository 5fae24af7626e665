#pragma once

#include "core/map/cell_grid.hpp"
#include "core/map/floor_walk.hpp"

namespace lookout {

// Whoever lies down is no lower.
constexpr std::uint8_t kLyingHeightCm = 20;

// Somebody needs this long to come from out of sight and lie down, so a shorter blindness costs no proof.
constexpr std::int32_t kLongestBlindnessMs = 2000;

// Through a shadow that lasts so long, somebody may have crawled in.
constexpr std::int32_t kLongestShadowMs = 20000;

struct SliceSight {
  float from_m;
  float to_m;
  float veil_m;  // Nothing beyond it is seen.
  bool is_dark;  // No ray without an echo proves anything.
};

// Notes in each cell along a slice how low a ray passed over it. Space that was seen empty stays so while it
// is watched, because whatever gets in is seen to leave the beams. Cells that were vouched for at
// `vouched` count as looked at then.
void NoteClearance(const RaySlice& slice, const FloorProfile& floor, const SliceSight& sight, Stamp vouched,
                   CellGrid& cells);

// Somebody has looked, or the vehicle itself is there.
inline void TakeAsEmpty(MapCell& cell, Stamp now) {
  cell.hidden_cm = 0;
  cell.hiders = 0;
  cell.proof_lapses.ms = now.ms + kLongestShadowMs;
}

}  // namespace lookout
