#pragma once

#include <Eigen/Core>
#include <optional>

#include "core/motion/kinematics.hpp"
#include "core/motion/scan_matcher.hpp"

namespace lookout {

// An error-state Kalman filter of the vehicle's motion, and of the faults of its wheels and IMU. Within each
// step the twist is constant. Errors of pose and twist are along the vehicle's axes.
class PoseFilter {
 public:
  PoseFilter();

  // The motion is this, within those spreads. What it has learned of the other sensors stays.
  void Reset(const Kinematics& motion, const MotionStep& sigmas);

  // `felt_mps2` is what an accelerometer at the vehicle's origin read meanwhile, if one is trusted.
  void Predict(Instant now, const std::optional<Eigen::Vector3d>& felt_mps2);

  // The step that the evidence and the prediction agree on; and taking it.
  [[nodiscard]] MotionStep StepFor(const MatchEvidence& evidence) const;
  void Correct(const MatchEvidence& evidence);

  // Both return whether the reading agrees with the motion. It is used only then, and only if `is_trusted`.
  bool CorrectByGyro(const Eigen::Vector3d& rate_radps, double sigma_radps, bool is_trusted);
  bool CorrectByWheels(const Twist& twist, const Eigen::Vector3d& sigmas, bool is_trusted);

  // From now on the velocity along this direction of the vehicle's is known to within `sigma_mps`, and the
  // position along it is left as it is.
  void Release(const Eigen::Vector3d& direction, double sigma_mps);

  // It coasts to a stop along that direction.
  void Slow(const Eigen::Vector3d& direction, double share) {
    motion_.velocity_mps -= share * direction * direction.dot(motion_.velocity_mps);
  }

  // It stops rocking, and rests on ground whose normal in the map is `up`.
  void Settle(const Eigen::Vector3d& up);

  // It may have begun or stopped turning at a stroke.
  void DoubtTurning() {
    covariance_(kAttitude + 2, kAttitude + 2) += std::pow(Radians(0.5), 2);
    covariance_(kRate + 2, kRate + 2) += std::pow(Radians(30.0), 2);
  }

  void ForgetImu();

  [[nodiscard]] const Kinematics& motion() const { return motion_; }
  [[nodiscard]] double rocking_radps() const { return std::sqrt(rocking_rad2ps2_.sum()); }
  [[nodiscard]] MotionMatrix covariance() const { return covariance_.topLeftCorner<12, 12>(); }

 private:
  enum Part : std::uint8_t {
    kPosition = 0,
    kAttitude = 3,
    kVelocity = 6,
    kRate = 9,
    kGyroBias = 12,
    kGravity = 15,
    kWheelScales = 18,
    kSize = 20
  };
  using State = Eigen::Matrix<double, kSize, 1>;

  void KeepOnGround(double seconds);
  void Apply(const State& step);
  void Isolate(int first, const auto& sigmas);
  bool Observe(const Eigen::Matrix<double, 3, kSize>& slopes, const Eigen::Vector3d& surprise,
               const Eigen::Vector3d& sigmas, bool is_trusted);

  Kinematics motion_;
  Eigen::Array2d rocking_rad2ps2_ =
      Eigen::Array2d::Constant(0.25);  // The mean square of the rates of roll and pitch.
  double swerving_radps2_ = 0;         // The rate at which the yaw rate has just been changing.
  Eigen::Vector3d gyro_bias_radps_ = Eigen::Vector3d::Zero();
  std::optional<Eigen::Vector3d>
      gravity_mps2_;  // In the map's frame. It takes up the accelerometer's bias too.
  Eigen::Vector2d wheel_scales_ = Eigen::Vector2d::Ones();  // Of speed and of turning.
  Eigen::Matrix<double, kSize, kSize> covariance_;
};

}  // namespace lookout
