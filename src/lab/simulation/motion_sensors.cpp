#include "lab/simulation/motion_sensors.hpp"

#include <cmath>
#include <utility>

namespace lookout {
namespace {

Eigen::Vector3f NormalVector(Dice& dice) {
  return Eigen::Vector3f{dice.Normal(), dice.Normal(), dice.Normal()};
}

}  // namespace

SimulatedImu::SimulatedImu(const SceneImu& imu, const Mount& mount, Dice dice)
    : period_(FromSeconds(1 / imu.rate_hz)),
      mount_(mount.Transform()),
      dice_(dice),
      rate_bias_radps_(imu.rate_bias_radps * NormalVector(dice_)),
      acceleration_bias_mps2_(imu.acceleration_bias_mps2 * NormalVector(dice_)),
      due_(2 * period_) {}

ImuSample SimulatedImu::Read(const Vehicle& vehicle) {
  // Of one sample of a cheap unit on a vehicle that shakes a little.
  constexpr float kRateNoiseRadps = 0.003F;
  constexpr float kAccelerationNoiseMps2 = 0.05F;

  const double period_s = Seconds(period_);
  const auto pose_at = [&](Instant time) {
    return vehicle.PoseAt(Seconds(time.time_since_epoch())) * mount_;
  };
  if (due_ == Instant(2 * period_)) poses_ = {poses_[0], pose_at(Instant()), pose_at(Instant(period_))};
  poses_ = {poses_[1], poses_[2], pose_at(due_)};

  const auto& [before, middle, after] = poses_;
  const Eigen::AngleAxisd turn(before.linear().transpose() * after.linear());
  const Eigen::Vector3d felt_mps2 =
      (before.translation() - 2 * middle.translation() + after.translation()) / (period_s * period_s) +
      kGravityMps2 * Eigen::Vector3d::UnitZ();
  const Instant now = std::exchange(due_, due_ + period_);
  return {.time = now - period_,
          .arrival = now,
          .rate_radps = (turn.axis() * turn.angle() / (2 * period_s)).cast<float>() + rate_bias_radps_ +
                        kRateNoiseRadps * NormalVector(dice_),
          .acceleration_mps2 = (middle.linear().transpose() * felt_mps2).cast<float>() +
                               acceleration_bias_mps2_ + kAccelerationNoiseMps2 * NormalVector(dice_)};
}

SimulatedOdometer::SimulatedOdometer(const SceneWheels& wheels, Dice dice)
    : wheels_(wheels),
      dice_(dice),
      speed_scale_(1 + wheels.speed_error * dice_.Normal()),
      turn_scale_(1 + wheels.turn_error * dice_.Normal()),
      due_(FromSeconds(1 / wheels.rate_hz)) {}

OdometrySample SimulatedOdometer::Read(const Vehicle& vehicle) {
  const Duration period = FromSeconds(1 / wheels_.rate_hz);
  const double period_s = Seconds(period);
  if (due_ == Instant(period)) true_pose_ = vehicle.PoseAt(0);
  const Instant now = std::exchange(due_, due_ + period);
  const Eigen::Isometry3d pose = vehicle.PoseAt(Seconds(now.time_since_epoch()));
  const Eigen::Isometry3d step = std::exchange(true_pose_, pose).inverse() * pose;

  if (dice_.Uniform() < wheels_.slips_per_minute * period_s / 60) {
    slips_until_ = now + FromSeconds(dice_.Uniform(0.3F, 2));
    slip_ = dice_.Uniform(-0.8F, 1);
  }
  const double slip = now < slips_until_ ? slip_ : 0;
  const double speed_mps = speed_scale_ * step.translation().x() / period_s;
  // One wheel slips more than the other, which passes for a turn.
  constexpr double kTurnPerSlipRadPerM = 0.2;
  const Twist twist(
      speed_mps * (1 + slip), 0,
      turn_scale_ * std::atan2(step(1, 0), step(0, 0)) / period_s + kTurnPerSlipRadPerM * slip * speed_mps);
  pose_ = pose_ * Travel(twist, period_s);
  return {.time = now, .arrival = now, .pose = pose_, .twist = twist};
}

}  // namespace lookout
