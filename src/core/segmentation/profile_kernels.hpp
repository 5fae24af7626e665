#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/geometry/bits.hpp"
#include "core/geometry/wedge.hpp"

namespace lookout {

using HeightByBin = std::array<float, kBinCount>;
using BinBits = std::array<std::uint64_t, WordsFor(kBinCount)>;

// The bin and the height of each of a wedge's points. Both have room for a batch beyond `count`.
struct BinnedReturns {
  std::size_t count = 0;
  std::vector<std::int32_t> bins;
  std::vector<float> z_m;
};

// Returns the bins that hold any, and sets the lowest height in each of those.
BinBits BinReturns(const Wedge& wedge, BinnedReturns& returns, HeightByBin& lowest_m);

// A height that grows with range.
struct Rise {
  float at_sensor_m = 0;
  float per_m = 0;

  [[nodiscard]] float At(float range_m) const { return at_sensor_m + per_m * range_m; }
};

// A bit for each return.
using ReturnBits = std::vector<std::uint64_t>;

// Marks the returns that lie between two heights above their bin's lowest.
void MarkWithin(const BinnedReturns& returns, const HeightByBin& lowest_m, Rise from, Rise to,
                ReturnBits& marks);

// Marks those that lie above their bin's limit.
void MarkAbove(const BinnedReturns& returns, const HeightByBin& limits_m, ReturnBits& marks);

}  // namespace lookout
