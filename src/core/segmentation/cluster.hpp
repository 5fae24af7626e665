#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <span>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"
#include "core/geometry/shapes.hpp"

namespace lookout {

// Room is kept for this many clusters at a time, several times what a turn through a forest gives. More cost
// an allocation, and none is lost.
constexpr std::size_t kUsualMostClusters = 16384;

// Where the beam met an upright face, as measured: not corrected for motion.
struct FacePoint {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  float after_s = 0;  // The cluster's time.
};

// Obstacle returns that hang together, in the levelled frame: centred on the sensor, along the vehicle's
// axes.
struct Cluster {
  std::uint32_t number = 0;
  Instant time;  // When the beam crossed its middle.

  // In the order of the sweep, with intensity from 0 to 1. They belong to the segmenter.
  std::span<const Point> points;

  // At most one for each wedge, in the same order.
  std::span<const FacePoint> face;

  OrientedBox box;  // Around what is visible; the length is the longer side.
  Footprint footprint;
  float bottom_m = 0;  // The lowest point.
  float top_m = 0;     // The highest point.
  float ground_m = 0;  // The ground beneath it, whether seen or inferred.

  // Cut out of something larger, such as a wall or a hedge: where its ends lie says nothing about the world.
  bool is_piece = false;

  // Nothing nearer stands right beside its line of sight, so more of it cannot be hidden there.
  bool stands_clear = false;
};

}  // namespace lookout
