#include "core/motion/ego_motion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/motion/lidar_odometry.hpp"

namespace lookout {

EgoMotion::EgoMotion(MotionSource wanted)
    : wanted_(wanted),
      in_use_(wanted == MotionSource::kFixed ? wanted : MotionSource::kLidar),
      is_known_(wanted == MotionSource::kFixed) {
  if (wanted == MotionSource::kFixed) return;
  lidar_ = std::make_unique<LidarOdometry>();
  steady_ = lidar_->estimate();
}

EgoMotion::~EgoMotion() = default;

void EgoMotion::Add(const OdometrySample& sample) {
  if (wanted_ != MotionSource::kExternal) return;
  external_.Add(sample);
  const MotionEstimate* fresh = external_.Fresh(sample.arrival);
  if (fresh != nullptr && in_use_ == MotionSource::kExternal) AdoptExternal(*fresh);
}

void EgoMotion::Add(const Cluster& cluster, const KindProbabilities& kinds, const Eigen::Vector2f& sensor_m) {
  if (lidar_) lidar_->Add(cluster, kinds, sensor_m);
}

// The lidars' odometry runs also while it is not needed, so that it can take over at any moment.
bool EgoMotion::Update(Instant now, Duration turn_period) {
  if (!lidar_) return false;
  const MotionEstimate* external = external_.Fresh(now);
  if (external != nullptr) lidar_->Suggest(external->twist);
  const bool jumped = lidar_->Update(now, turn_period);
  if (!std::exchange(has_started_, true)) {
    steady_.time = now;
    if (external != nullptr) steady_.twist = external->twist;
  }
  if (external != nullptr) {
    CrossCheck(*external, now);
    return AdoptExternal(*external);
  }
  return Adopt(MotionSource::kLidar, lidar_->estimate(), jumped, lidar_->is_fixed());
}

// Wheels slip and encoders freeze, and a lidar can be drawn along by a passing train. Neither is known to be
// right.
void EgoMotion::CrossCheck(const MotionEstimate& external, Instant now) {
  constexpr Duration kLongestDisagreement = std::chrono::milliseconds(500);
  const Twist difference = lidar_->estimate().twist - external.twist;
  const bool agree = difference.head<2>().norm() < 0.5 + 0.1 * external.twist.head<2>().norm() &&
                     std::abs(difference.z()) < 0.3;
  if (agree || !lidar_->is_fixed() || in_use_ != MotionSource::kExternal) last_agreed_ = now;
  contradiction_ = now - last_agreed_ > kLongestDisagreement ? difference : Twist::Zero();
}

bool EgoMotion::AdoptExternal(MotionEstimate external) {
  external.twist_covariance += contradiction_ * contradiction_.transpose();
  return Adopt(MotionSource::kExternal, external, false, contradiction_.isZero(0));
}

bool EgoMotion::Adopt(MotionSource source, const MotionEstimate& estimate, bool jumped, bool is_known) {
  constexpr double kSurpriseMps = 0.5;
  constexpr Duration kLongestBridged = std::chrono::seconds(1);
  constexpr double kDoubtLastsS = 0.4;
  const bool switched = std::exchange(in_use_, source) != source;
  const bool surprised = jumped || (switched && (estimate.twist - steady_.twist).norm() > kSurpriseMps);
  const PlanarPose expected = steady_.PoseAt(estimate.time);
  if (switched || jumped) {
    if (!switched) steady_frame_ = steady_frame_ * source_frame_ * estimate.pose * expected.Inverse();
    source_frame_ = expected * estimate.pose.Inverse();
  }
  if (is_known && last_known_ && (surprised || estimate.time - *last_known_ > kLongestBridged)) {
    ++steady_reset_count_;
    if (switched || source != MotionSource::kLidar || !lidar_->has_relocated()) ++reset_count_;
  }
  if (is_known) last_known_ = estimate.time;
  heading_doubt_rad_ *= std::exp(-std::abs(Seconds(estimate.time - steady_.time)) / kDoubtLastsS);
  steady_ = estimate;
  steady_.pose = source_frame_ * estimate.pose;
  // A filter mends only a part of its error at each step.
  heading_doubt_rad_ =
      std::max(heading_doubt_rad_, 2 * std::abs(WrapAngle(steady_.pose.heading_rad - expected.heading_rad)));
  is_known_ = is_known;
  return surprised;
}

}  // namespace lookout
