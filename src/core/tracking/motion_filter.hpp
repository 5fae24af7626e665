#pragma once

#include <Eigen/Core>

namespace lookout {

// Where something was seen, in the odometry frame, and from where. Its errors are independent in range and
// bearing.
struct PolarObservation {
  Eigen::Vector2d sensor_m;
  Eigen::Vector2d position_m;
  double range_sigma_m = 0;
  double across_sigma_m = 0;  // The bearing's error, at that range.
};

// What JPDA adds to an observation that may not be the right one.
struct MatchDoubt {
  double detected = 1;  // The probability that any is.
  // The mean and covariance of all that may be, measured from this one.
  Eigen::Vector2d offset_m = Eigen::Vector2d::Zero();
  Eigen::Matrix2d spread_m2 = Eigen::Matrix2d::Zero();
};

// How freely something changes its velocity.
struct Agility {
  double acceleration_sigma_mps2 = 0;
  double turn_rate_sigma_radps = 0;  // Zero for what does not steer along curves.
};

// An unscented Kalman filter of x, y, vx, vy and the rate at which the velocity turns, which fades.
class MotionFilter {
 public:
  MotionFilter() = default;
  MotionFilter(const Eigen::Vector2d& position_m, double position_sigma_m, double speed_sigma_mps);

  void Predict(double seconds, const Agility& agility);
  void Correct(const PolarObservation& observation, const MatchDoubt& doubt = {});

  // Follows another point of the same object from now on, which says nothing about its velocity.
  void Shift(const Eigen::Vector2d& offset_m) { state_.head<2>() += offset_m; }

  // The object can only go along this unit vector, either way.
  void Align(const Eigen::Vector2d& axis) { state_.tail<2>() = axis * axis.dot(velocity_mps()); }

  // Takes the object to stand at `position_m`, and remains as uncertain as before.
  void Halt(const Eigen::Vector2d& position_m) {
    state_ << position_m, 0, 0;
    turn_ = {};
  }

  [[nodiscard]] Eigen::Vector2d position_m() const { return state_.head<2>(); }
  [[nodiscard]] Eigen::Vector2d velocity_mps() const { return state_.tail<2>(); }
  [[nodiscard]] double turn_rate_radps() const { return turn_.rate_radps; }
  [[nodiscard]] const Eigen::Matrix4d& covariance() const { return covariance_; }

 private:
  // Kept apart from the other four, because most things have no use for it.
  struct Turn {
    double rate_radps = 0;
    double variance = 0;
    Eigen::Vector4d covariance = Eigen::Vector4d::Zero();  // With the state.
  };

  void Steer(double seconds, double turn_rate_sigma_radps);

  Eigen::Vector4d state_ = Eigen::Vector4d::Zero();
  Eigen::Matrix4d covariance_ = Eigen::Matrix4d::Identity();
  Turn turn_;
};

}  // namespace lookout
