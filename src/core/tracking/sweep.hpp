#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/geometry/directions.hpp"
#include "core/geometry/pose.hpp"
#include "core/rays/beam_layout.hpp"
#include "core/segmentation/cluster.hpp"

namespace lookout {

struct Detection {
  const Cluster* cluster = nullptr;
  KindProbabilities kinds{};
  PlanarPose sensor_pose;  // Of the levelled frame, at the cluster's time.
};

constexpr float kNoVeil = std::numeric_limits<float>::infinity();

// What one lidar has found since it last reported: some degrees of a turn, or a whole cloud.
struct Sweep {
  std::size_t lidar = 0;
  const BeamLayout* beams = nullptr;
  Mount mount;
  Duration turn_period{};

  Instant time;            // Of its newest return.
  PlanarPose sensor_pose;  // Of the levelled frame, at that time.

  // The bearings that the beam has passed in the levelled frame: counter-clockwise from `from_rad` over
  // `span_rad`, whichever way the head turns. A wide cluster comes with the sweep in which the beam leaves
  // it.
  float from_rad = 0;
  float span_rad = 0;

  std::span<const Detection> detections;

  // How long the beam takes to turn a radian counter-clockwise: negative if it turns the other way, zero for
  // a cloud.
  double seconds_per_rad = 0;

  Twist twist = Twist::Zero();  // Of the levelled frame.
  float heading_doubt_rad = 0;  // How far the poses have lately been off, as at the start of a sharp turn.

  // By direction: the range beyond which smoke or lost returns leave it unknown what is there.
  std::array<float, kDirectionCount> veils_m = [] {
    std::array<float, kDirectionCount> none{};
    none.fill(kNoVeil);
    return none;
  }();

  // When the beam had come this far on from `from_rad`.
  [[nodiscard]] Instant TimeAt(float onward_rad) const {
    return time + FromSeconds(seconds_per_rad * (seconds_per_rad > 0 ? onward_rad - span_rad : onward_rad));
  }

  [[nodiscard]] bool is_whole_turn() const { return span_rad > 0.999F * kFullTurn<float>; }
};

}  // namespace lookout
