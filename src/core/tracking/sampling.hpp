#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

// Visits one point in each run of `stride`. Points come column by column, so a fixed place in the run could
// fall on the same ring every time; this one wanders by the golden ratio.
template <typename Visit>
void VisitSample(std::span<const Point> points, std::size_t stride, Visit visit) {
  constexpr std::uint32_t kGoldenFraction = 0x9E3779B9;
  std::uint32_t fraction = 0;
  for (std::size_t run = 0; run + stride <= points.size(); run += stride) {
    fraction += kGoldenFraction;
    visit(points[run + (std::uint64_t{fraction} * stride >> 32)]);
  }
}

// The stride that visits at most `count` points.
constexpr std::size_t StrideFor(std::span<const Point> points, std::size_t count) {
  return 1 + points.size() / (count + 1);
}

}  // namespace lookout
