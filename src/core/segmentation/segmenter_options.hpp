#pragma once

#include <Eigen/Geometry>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/geometry/pose.hpp"

namespace lookout {

constexpr std::size_t kMaxBodyBoxes = 16;

struct SegmenterOptions {
  Mount mount;
  float min_range_m = 0.1F;
  float max_range_m = 300;

  // The vehicle's own parts, in its frame. Returns from inside are ignored.
  std::vector<Eigen::AlignedBox3f> body;

  // What hangs higher than this above the ground is passed under, and joins no cluster. Unset, it is 2.2 m,
  // or 0.3 m above the sensor if that is more.
  std::optional<float> headroom_m;
};

}  // namespace lookout
