#pragma once

#include <Eigen/Core>

// Fixed random patterns in space, within (-1, 1), whose features are 1 across.

namespace lookout {

constexpr int kNoisePeriod = 32;

// Even within each unit cube, so it has sharp edges.
float CellNoise(const Eigen::Vector3f& place);

// Repeats after kNoisePeriod along each axis.
float SmoothNoise(const Eigen::Vector3f& place);

}  // namespace lookout
