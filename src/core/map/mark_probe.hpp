#pragma once

#include <cstdint>

#include "core/map/mark.hpp"
#include "core/map/ray_view.hpp"

namespace lookout {

// What the rays of one pass say of a mark's place. Of several lidars' findings the greatest holds.
enum class Finding : std::uint8_t {
  kUnswept,
  kOutOfBeams,
  kBehindSomething,
  kBetweenRays,  // They pass on both sides of it, or too near its edge to tell.
  kPassedThrough,
  kMet,
};

struct Probe {
  static constexpr int kBandCount = 6;
  static constexpr unsigned kAllBands = 0b111111;

  // Whether they lie close on both sides of its middle.
  static bool Straddle(unsigned bands) {
    return (bands & bands >> 1 & 0b000100) != 0 || (bands & bands >> 2 & 0b000110) != 0;
  }

  Finding finding = Finding::kUnswept;
  std::uint8_t crossed = 0;  // The bands of its heights, with their margin, through which rays passed.
  bool is_spanned = false;   // Every ray passes, up to one above it.
};

// Slices from before `since` are not asked. `is_same_view` says that the lidar has stood still since before
// the mark was made, so that the pose has no error.
Probe ProbeMark(const Mark& mark, const RayView& view, int passes_ago, Instant since, bool is_same_view);

// The same with the one slice that is known to lie over it.
Probe ProbeMark(const Mark& mark, const RaySlice& slice, bool trusts_silence, bool is_same_view);

}  // namespace lookout
