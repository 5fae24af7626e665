#pragma once

#include <Eigen/Core>

#include "core/base/time.hpp"
#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {

// Lets commands drive a scene's vehicle, in place of its own motion. It moves sideways too, and keeps its
// heading.
class Wheels {
 public:
  static constexpr double kMostAccelerationMps2 = 4;
  static constexpr double kTopSpeedMps = 5;

  // Along the vehicle's axes. It stops at `until`.
  void Command(const Eigen::Vector2d& velocity_mps, Instant until) {
    wanted_mps_ = velocity_mps.norm() <= kTopSpeedMps ? velocity_mps : Eigen::Vector2d::Zero();
    until_ = until;
  }

  // Before each packet, with the time of the last.
  void Turn(Instant now, SimulatedLidar& lidar) {
    const Eigen::Vector2d change_mps = (now < until_ ? wanted_mps_ : Eigen::Vector2d::Zero()) - velocity_mps_;
    const double most_mps = kMostAccelerationMps2 * Seconds(now - std::exchange(turned_, now));
    velocity_mps_ +=
        change_mps.norm() > most_mps ? Eigen::Vector2d(change_mps.normalized() * most_mps) : change_mps;
    lidar.Drive(now, velocity_mps_);
  }

  [[nodiscard]] const Eigen::Vector2d& velocity_mps() const { return velocity_mps_; }

 private:
  Eigen::Vector2d wanted_mps_ = Eigen::Vector2d::Zero();
  Eigen::Vector2d velocity_mps_ = Eigen::Vector2d::Zero();
  Instant until_;
  Instant turned_;
};

}  // namespace lookout
