#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

// A bounded number of a cluster's points, spread over all of it, about their centroid and in two frames
// that do not depend on its bearing.
struct CentredSample {
  static constexpr int kMaxPoints = 128;
  using Column = Eigen::Array<float, Eigen::Dynamic, 1, Eigen::ColMajor, kMaxPoints>;

  // `points` is not empty, and `most` is from 1 to kMaxPoints.
  CentredSample(std::span<const Point> points, int most);

  // The object's own frame: along its main horizontal axis, and across that away from the sensor.
  Column main_m;
  Column side_m;
  // As the sensor sees it: across the line of sight, and along it.
  Column across_m;
  Column depth_m;

  Column up_m;
  Column intensity;

  float distance_m = 0;    // From the sensor to the centroid, seen from above.
  float centroid_z_m = 0;  // In the levelled frame.
  float obliquity = 0;     // The sine of the main axis's turn: 0 seen broadside, 1 seen end on.
};

}  // namespace lookout
