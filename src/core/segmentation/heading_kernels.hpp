#pragma once

#include <array>
#include <cstddef>

namespace lookout {

// Returns of one cluster, seen from above.
struct HeadingSample {
  static constexpr std::size_t kMostPoints = 64;
  std::size_t count = 0;  // At least one.
  std::array<float, kMostPoints> x_m;
  std::array<float, kMostPoints> y_m;
};

// The heading, give or take right angles, of the rectangle whose sides the sample lies closest to. The
// smallest rectangle will not do: around the L that a car shows, the diagonal one is as small.
float FitHeading(const HeadingSample& sample);

}  // namespace lookout
