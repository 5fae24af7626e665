#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/geometry/point.hpp"
#include "core/tracking/box_frame.hpp"
#include "core/tracking/outline.hpp"
#include "core/tracking/sweep.hpp"

namespace lookout {

// Where a lidar was: its levelled frame, with the heading as a unit vector.
struct Viewpoint {
  Eigen::Vector2d position_m = Eigen::Vector2d::Zero();
  Eigen::Vector2d axis = Eigen::Vector2d::UnitX();
  float height_m = 0;  // In the vehicle frame, as all heights here are.

  Viewpoint() = default;
  Viewpoint(const PlanarPose& pose, const Mount& mount);

  [[nodiscard]] Eigen::Vector2d ToOdometry(float x_m, float y_m) const {
    return position_m + OutOfAxes(axis, {x_m, y_m});
  }
};

// Stands for a detector in the place of a lidar's index.
constexpr std::size_t kDetector = 31;

// What one sensor saw of one obstacle, in the odometry frame: a cluster, several, a share of one, or a box.
struct Sighting {
  Instant time;
  std::size_t lidar = 0;
  Duration turn_period{};
  Viewpoint viewpoint;

  Box box;
  Eigen::Vector2d centroid_m = Eigen::Vector2d::Zero();
  float bottom_m = 0;
  float top_m = 0;
  float ground_m = 0;
  std::uint32_t point_count = 0;
  float pose_doubt_m = 0;  // How far a wrong heading of the vehicle may have put it aside.
  KindProbabilities kinds{};
  bool is_piece = false;
  bool is_share = false;       // The points and kinds are those of the whole cluster, not of this share.
  std::optional<float> score;  // Only of a detector's box.

  std::span<const Point> points;     // In the levelled frame; of the largest cluster, if there are several.
  const Cluster* cluster = nullptr;  // That one.
  Outline outline;

  Sighting(const Sweep& sweep, const Detection& detection);
  Sighting(const BoxFrame& frame, const BoxDetection& detection);

  [[nodiscard]] bool is_box() const { return score.has_value(); }

  // Takes in another fragment of the same obstacle.
  void Absorb(const Sighting& fragment);
};

}  // namespace lookout
