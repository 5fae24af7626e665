#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/geometry/shapes.hpp"

namespace lookout {

// More than this are never held. When they are all taken, the nearest obstacles win.
constexpr std::size_t kMaxTracks = 2048;

constexpr int kPathSteps = 12;
constexpr float kPathStepS = 0.4F;

// Where a track's centre is expected after each step, in the present vehicle frame.
struct PredictedPath {
  Eigen::Matrix<float, 2, kPathSteps> places_m = decltype(places_m)::Zero();
  Eigen::Array<float, 1, kPathSteps> sigmas_m = decltype(sigmas_m)::Zero();  // Along each axis.
};

// One obstacle as a controller is told of it: at the snapshot's instant, in the vehicle frame.
struct TrackReport {
  std::uint64_t id = 0;  // From 1; never reused.
  Kind kind = Kind::kUnknown;
  KindProbabilities kind_probabilities{};

  OrientedBox box;
  float bottom_m = 0;
  float top_m = 0;
  Footprint footprint;

  Eigen::Vector2f velocity_mps = Eigen::Vector2f::Zero();  // Over ground.
  bool moving = false;
  bool carried = false;                                  // By the vehicle itself.
  bool remembered = false;                               // Where no beam can reach it.
  Eigen::Matrix4f covariance = Eigen::Matrix4f::Zero();  // Of x, y, vx and vy.

  std::optional<PredictedPath> path;  // While it moves.

  float existence = 0;  // The probability that something is there.
  float score = 0;      // Ranks the tracks of a detector's boxes: the higher, the likelier to be real.
  Duration age{};
  Duration unseen{};  // Since the beam last found it.
  std::uint32_t point_count = 0;
};

}  // namespace lookout
