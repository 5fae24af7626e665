#pragma once

#include <Eigen/Core>
#include <vector>

#include "lab/simulation/scene.hpp"

namespace lookout {

struct MotionState {
  PlanarPose pose;
  Eigen::Vector2d velocity_mps = Eigen::Vector2d::Zero();  // Along the scene's axes.
  double travelled_m = 0;                                  // Drives legs and pedals.
};

// A Motion as a function of time.
class Trajectory {
 public:
  explicit Trajectory(const Motion& motion);

  [[nodiscard]] MotionState At(double time_s) const;

  // From then on it keeps this twist.
  void Redirect(double time_s, const Twist& twist);

  [[nodiscard]] double top_speed_mps() const { return legs_.empty() ? velocity_mps_.norm() : speed_mps_; }
  [[nodiscard]] bool is_still() const { return top_speed_mps() == 0 && yaw_rate_radps_ == 0; }

 private:
  // A straight stretch, or a wait.
  struct Leg {
    double start_s = 0;
    double duration_s = 0;
    double travelled_m = 0;  // Before it.
    Eigen::Vector2d from_m;
    Eigen::Vector2d velocity_mps;
    double heading_rad = 0;  // At its start.
    double turn_rad = 0;     // Made on the spot during a wait.
  };

  void LayLegs(const std::vector<Waypoint>& path);
  void AimWaits();
  [[nodiscard]] const Leg* Neighbour(const Leg& leg, int step) const;
  [[nodiscard]] MotionState OnArc(double time_s) const;
  [[nodiscard]] MotionState OnPath(double time_s) const;

  PlanarPose start_;
  double start_s_ = 0;
  Eigen::Vector2d velocity_mps_;
  double yaw_rate_radps_;

  std::vector<Leg> legs_;
  double speed_mps_;
  bool loop_;
  double head_start_s_;
  double lap_s_ = 0;
  double lap_m_ = 0;
};

}  // namespace lookout
