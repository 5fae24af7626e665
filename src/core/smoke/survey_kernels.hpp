#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/geometry/bits.hpp"
#include "core/smoke/weak_return.hpp"

namespace lookout {

// Heights above the floor are told apart in this many levels. The last takes all that is higher.
constexpr int kLevelCount = 32;
constexpr float kLevelM = 0.15F;

// A wedge's returns that are in the gate's range and clear of the floor, as a bit for each point.
struct SortedReturns {
  std::vector<std::uint64_t> bright;  // Too bright for an obscurant.
  std::vector<std::uint64_t> weak;
  std::vector<std::int32_t> voxels;  // Of each such point: kLevelCount x bin + level.
};

struct WedgeSurvey {
  int downward_count = 0;  // Returns of the beams that cannot miss the floor.
  float farthest_m = 0;    // Of those within a person's height of the floor.
};

WedgeSurvey SurveyWedge(const Wedge& wedge, const FloorLine& floor, SortedReturns& sorted);

// A bit for each of 64 bins that holds any of the `wanted` levels.
std::uint64_t BinsWith(const std::uint32_t* levels, std::uint32_t wanted);

}  // namespace lookout
