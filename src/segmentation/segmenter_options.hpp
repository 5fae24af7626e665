#pragma once

#include <optional>

#include "geometry/pose.hpp"

namespace lookout {

struct SegmenterOptions {
  Mount mount;
  float min_range_m = 0.1F;
  float max_range_m = 300;

  // What hangs higher than this above the ground is passed under, and joins no cluster. Unset, it is 2.2 m,
  // or 0.3 m above the sensor if that is more.
  std::optional<float> headroom_m;
};

}  // namespace lookout
