#include "core/motion/external_odometry.hpp"

#include <cmath>
#include <utility>

namespace lookout {
namespace {

constexpr Duration kEarliest = std::chrono::milliseconds(20);  // Two hosts' clocks may differ by this.
constexpr double kFastestMps = 70;
constexpr double kFastestTurnRadps = 10;

// What a step may differ by from the one that the twist before it foretold: rounding, and the hardest
// braking.
constexpr double kSlackM = 0.05;
constexpr double kSlackRad = 0.02;
constexpr double kHardestMps2 = 20;

// Without a twist of its own, poses that come fast are too coarse to take differences of one by one.
constexpr double kTwistMemoryS = 0.03;

const Eigen::Vector3d kWheelSigma(0.05, 0.05, 0.01);

bool IsPossible(const Twist& twist) {
  return twist.head<2>().norm() < kFastestMps && std::abs(twist.z()) < kFastestTurnRadps;
}

bool Follows(const PlanarPose& step, const Twist& twist, double seconds) {
  const PlanarPose surprise = Travel(twist, seconds).Inverse() * step;
  // Stamps that are a few milliseconds off show as an error in proportion to the speed.
  const double leeway = kHardestMps2 * seconds * (seconds + kTwistMemoryS) / 2;
  return surprise.position_m.norm() < kSlackM + leeway + 0.01 * twist.head<2>().norm() &&
         std::abs(surprise.heading_rad) < kSlackRad + leeway + 0.01 * std::abs(twist.z());
}

}  // namespace

void ExternalOdometry::Add(const OdometrySample& sample) {
  if (!sample.pose.position_m.allFinite() || !std::isfinite(sample.pose.heading_rad) ||
      !IsPossible(sample.twist.value_or(Twist::Zero()))) {
    ++counts_.invalid;
    return;
  }
  if (sample.time < sample.arrival - kStaleAfter || sample.time > sample.arrival + kEarliest ||
      (last_ && sample.time <= last_->time)) {
    ++counts_.late;
    return;
  }
  // Even a sample that has jumped is the one to measure the next from: a new frame costs one sample, a spike
  // two.
  const std::optional<OdometrySample> before = std::exchange(last_, sample);
  if (!before || sample.time - before->time > kStaleAfter) {
    if (sample.twist)
      Accept(sample, Travel(*sample.twist, Seconds(sample.time - before.value_or(sample).time)),
             *sample.twist);
    return;
  }
  const double seconds = Seconds(sample.time - before->time);
  const PlanarPose step = before->pose.Inverse() * sample.pose;
  const Twist average = TwistTo(step, seconds);
  const MotionEstimate* known = Fresh(sample.time);
  const std::optional<Twist> expected = known != nullptr && !sample.twist ? known->twist : sample.twist;
  if (expected ? !Follows(step, *expected, seconds) : !IsPossible(average)) {
    ++counts_.jumped;
    return;
  }
  const Twist smoothed =
      (seconds * average + kTwistMemoryS * expected.value_or(average)) / (seconds + kTwistMemoryS);
  if (estimate_) estimate_->pose = estimate_->PoseAt(before->time);  // Bridges samples that were dropped.
  Accept(sample, step, sample.twist.value_or(smoothed));
}

void ExternalOdometry::Accept(const OdometrySample& sample, const PlanarPose& step, const Twist& twist) {
  ++counts_.accepted;
  estimate_ = {.time = sample.time,
               .pose = estimate_ ? estimate_->pose * step : PlanarPose{},
               .twist = twist,
               .twist_covariance = kWheelSigma.cwiseAbs2().asDiagonal()};
}

const MotionEstimate* ExternalOdometry::Fresh(Instant now) const {
  return estimate_ && now - estimate_->time < kStaleAfter ? &*estimate_ : nullptr;
}

}  // namespace lookout
