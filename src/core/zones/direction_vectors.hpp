#pragma once

#include <Eigen/Core>
#include <array>
#include <cmath>

#include "core/geometry/directions.hpp"

namespace lookout {

// The unit vector that lies so many half directions from x.
inline const Eigen::Vector2f& HalfDirectionsRound(std::size_t count) {
  static const auto kVectors = [] {
    std::array<Eigen::Vector2f, 2 * kDirectionCount> vectors;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      const float bearing_rad = static_cast<float>(i) * kDirectionRad / 2;
      vectors[i] = {std::cos(bearing_rad), std::sin(bearing_rad)};
    }
    return vectors;
  }();
  return kVectors[count];
}

inline const Eigen::Vector2f& BorderBefore(std::size_t direction) {
  return HalfDirectionsRound(2 * direction);
}
inline const Eigen::Vector2f& MiddleOf(std::size_t direction) {
  return HalfDirectionsRound(2 * direction + 1);
}

}  // namespace lookout
