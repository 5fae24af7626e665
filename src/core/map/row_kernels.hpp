#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

// A wedge's returns by their elevation on the sensor and their range.
struct RowKeys {
  static constexpr int kSineSteps = 1024;
  static constexpr int kIndexBits = 9;
  static constexpr std::size_t kMostPoints = 1 << kIndexBits;
  static constexpr float kStepsPerM = 4000;

  std::array<std::int32_t, kMostPoints> sine_steps;  // From 0, straight down, to `kSineSteps`.
  std::array<std::int32_t, kMostPoints> keys;  // The range, seen from above, and then the point's index.
};

// `along` is the wedge's direction, and `axis` the sensor's. There are no more points than `keys` has room
// for.
void MakeRowKeys(std::span<const Point> points, const Eigen::Vector2f& along, const Eigen::Vector3f& axis,
                 RowKeys& keys);

}  // namespace lookout
