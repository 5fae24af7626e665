#pragma once

#include <algorithm>
#include <utility>

#include "core/base/time.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

struct DriveLimits {
  bool moves_sideways = true;  // Else it is a differential drive.
  double acceleration_mps2 = 4;
  double braking_mps2 = 4;
  double yaw_acceleration_radps2 = 4;
  double top_speed_mps = 5;  // A faster command is taken for a stop.
};

// Lets commands drive a scene's vehicle, in place of its own motion.
class Wheels {
 public:
  explicit Wheels(const DriveLimits& limits = {}) : limits_(limits) {}

  // It stops at `until`.
  void Command(const Twist& twist, Instant until) {
    wanted_ = twist.head<2>().norm() <= limits_.top_speed_mps ? twist : Twist::Zero();
    if (!limits_.moves_sideways) wanted_.y() = 0;
    until_ = until;
  }

  // Before each packet, with the time of the last.
  void Turn(Instant now, Vehicle& vehicle) {
    const double step_s = Seconds(now - std::exchange(turned_, now));
    const Twist change = (now < until_ ? wanted_ : Twist::Zero()) - twist_;
    const Eigen::Vector2d change_mps = change.head<2>();
    const double most_mps =
        step_s * (change_mps.dot(velocity_mps()) < 0 ? limits_.braking_mps2 : limits_.acceleration_mps2);
    twist_.head<2>() +=
        change_mps.norm() > most_mps ? Eigen::Vector2d(change_mps.normalized() * most_mps) : change_mps;
    const double most_radps = step_s * limits_.yaw_acceleration_radps2;
    twist_.z() += std::clamp(change.z(), -most_radps, most_radps);
    vehicle.Drive(Seconds(now.time_since_epoch()), twist_);
  }

  [[nodiscard]] Eigen::Vector2d velocity_mps() const { return twist_.head<2>(); }

 private:
  DriveLimits limits_;
  Twist wanted_ = Twist::Zero();
  Twist twist_ = Twist::Zero();
  Instant until_;
  Instant turned_;
};

}  // namespace lookout
