#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/prediction/path_fit.hpp"

namespace lookout {

// Gives each moving track its path, and turns the tracks' own pasts into examples. It allocates only when it
// is made.
class PathPredictor {
 public:
  // Any more keep their velocity, as do vehicles and whoever is faster than a jogger.
  static constexpr std::size_t kMostWalkers = 256;

  PathPredictor();

  // `pose` is the vehicle's.
  void Predict(const PathWeights& weights, Instant time, const PlanarPose& pose,
               std::span<TrackReport> tracks);

  // Those that the last call completed.
  [[nodiscard]] std::span<const Walk> walks() const { return walks_; }

  // The poses so far were wrong.
  void Forget() {
    pasts_.clear();
    footpaths_.Forget();
  }

 private:
  // A prediction that waits to be judged.
  struct Pending {
    Walk walk;
    Eigen::Vector2d place_m;
    Eigen::Vector2f stride_m;
  };

  struct Past {
    Eigen::Vector2d place_m = Eigen::Vector2d::Zero();  // At the last step.
    Eigen::Matrix<float, 2, kPastStrides> strides_m;
    int steps = 0;  // Running, in which it was seen.
    std::array<Pending, kPathSteps> pending{};
    TrackReport* report = nullptr;
  };

  void FindPasts(const Eigen::Isometry2d& into_world, std::span<TrackReport> tracks);
  static void TakeStep(Past& past, const Eigen::Vector2d& place_m);
  void Judge(Past& past, const Pending& newest);

  std::vector<Past> pasts_;
  std::vector<std::uint64_t> ids_;  // Of their tracks.
  std::vector<Walker> crowd_;       // In the same order.
  std::vector<Walk> walks_;
  Footpaths footpaths_;
  Instant step_due_;
};

}  // namespace lookout
