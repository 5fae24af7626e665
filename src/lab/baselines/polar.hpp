#pragma once

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/baselines/baselines.hpp"

namespace lookout::baselines {

inline std::size_t RingOf(const Eigen::Vector3f& point_m, const Lidar& lidar) {
  return NearestRing(lidar.beams, {point_m.x(), point_m.y(), point_m.z()});
}

// From 0 to 1.
inline float TurnsTo(const Eigen::Vector3f& point_m) {
  return std::atan2(point_m.y(), point_m.x()) / kFullTurn<float> + 0.5F;
}

inline std::size_t ColumnOf(const Eigen::Vector3f& point_m, std::size_t column_count) {
  return std::min(
      static_cast<std::size_t>(std::max(0.0F, TurnsTo(point_m)) * static_cast<float>(column_count)),
      column_count - 1);
}

}  // namespace lookout::baselines
