#pragma once

#include <algorithm>
#include <limits>

#include "core/geometry/polygon.hpp"

namespace lookout {

// How far a place lies inside a convex, counter-clockwise footprint; negative outside.
inline float DepthInside(const Footprint& footprint, const Eigen::Vector2f& place_m) {
  float depth_m = std::numeric_limits<float>::infinity();
  for (std::size_t i = 0; i < footprint.size(); ++i) {
    const Eigen::Vector2f edge = footprint[(i + 1) % footprint.size()] - footprint[i];
    if (edge.norm() > 1e-3F) depth_m = std::min(depth_m, Cross(edge.normalized(), place_m - footprint[i]));
  }
  return depth_m;
}

}  // namespace lookout
