#include "core/motion/ego_motion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/motion/lidar_odometry.hpp"

namespace lookout {

EgoMotion::EgoMotion(MotionSource wanted, std::span<const OdometryLidar> lidars)
    : wanted_(wanted),
      in_use_(wanted == MotionSource::kFixed ? wanted : MotionSource::kLidar),
      is_known_(wanted == MotionSource::kFixed) {
  if (wanted == MotionSource::kFixed) return;
  lidar_ = std::make_unique<LidarOdometry>(lidars);
  steady_ = lidar_->estimate();
}

EgoMotion::~EgoMotion() = default;

void EgoMotion::Add(const OdometrySample& sample) {
  if (!lidar_) return;
  external_.Add(sample);
  const MotionEstimate* fresh = external_.Fresh(sample.arrival);
  if (fresh != nullptr && in_use_ == MotionSource::kExternal) AdoptExternal(*fresh);
}

void EgoMotion::Add(const ImuSample& sample, std::optional<std::size_t> lidar) {
  if (lidar_) lidar_->Add(sample, lidar);
}

void EgoMotion::Add(std::size_t lidar, const TimedReturns& returns, Duration turn_period) {
  if (lidar_) lidar_->Add(lidar, returns, turn_period);
}

void EgoMotion::SetBody(std::span<const Eigen::AlignedBox3f> body) {
  if (lidar_) lidar_->SetBody(body);
}

void EgoMotion::SetFloor(float height_m) {
  if (lidar_) lidar_->SetFloor(height_m);
}

Eigen::Matrix3f EgoMotion::TiltAt(Instant time) const {
  if (!lidar_) return Eigen::Matrix3f::Identity();
  Eigen::Vector3d up = lidar_->motion().At(time).attitude.conjugate() * level_up_;
  // The attitude is good to some tenths of a degree, so a tilt of that size would add more noise than it took
  // out.
  constexpr double kNoiseRad = Radians(0.6);
  up.head<2>() *= up.head<2>().squaredNorm() / (up.head<2>().squaredNorm() + kNoiseRad * kNoiseRad);
  // The least turn that takes `up` to z.
  return Eigen::Quaterniond(1 + up.z(), up.y(), -up.x(), 0).normalized().toRotationMatrix().cast<float>();
}

double EgoMotion::HeightAt(Instant time) const {
  if (!lidar_) return 0;
  const Kinematics& motion = lidar_->motion();
  return height_m_ +
         level_up_.dot(motion.attitude * motion.velocity_mps) * std::min(Seconds(time - motion.time), 0.1);
}

EgoSpace EgoMotion::SpaceAt(Instant time) const {
  if (!lidar_) return {};
  const Kinematics motion = lidar_->motion().At(time);
  const Eigen::Vector3d angles_rad = RollPitchYaw(motion.attitude.toRotationMatrix());
  Matrix6d turn = Matrix6d::Identity();
  const double turn_rad = InOdometryFrame(steady_.PoseAt(time)).heading_rad - angles_rad.z();
  turn.topLeftCorner<2, 2>() = turn.block<2, 2>(3, 3) = Eigen::Rotation2Dd(turn_rad).toRotationMatrix();
  EgoSpace space{motion.position_m.z(), angles_rad.x(), angles_rad.y(),
                 turn * lidar_->PoseCovariance() * turn.transpose()};
  // Nothing tells how good external odometry is, so it is taken for that of plain wheels.
  constexpr double kWheelDrift = 0.05;
  space.covariance.diagonal().head<2>().array() += std::pow(kWheelDrift * external_m_, 2);
  return space;
}

MotionHealth EgoMotion::health() const {
  if (!lidar_) return {};
  const OdometryCounts& counts = external_.counts();
  return {counts, lidar_->wheel_state(counts.accepted + counts.invalid + counts.late + counts.jumped > 0),
          lidar_->imu_state(), lidar_->imu_counts()};
}

// The map's own level is that of the first pose, and drifts. Over a long way the ground is level on average.
void EgoMotion::KeepLevel(const Twist& twist, double seconds) {
  constexpr double kLevelOverM = 50;
  constexpr double kLevelOverS = 120;
  const double way_m = twist.head<2>().norm() * seconds;
  driven_m_ += way_m;
  if (in_use_ == MotionSource::kExternal) external_m_ += way_m;
  const double share = lidar_->is_placed() ? std::min(way_m / kLevelOverM + seconds / kLevelOverS, 1.0) : 1;
  level_up_ =
      (level_up_ + share * (lidar_->motion().attitude * Eigen::Vector3d::UnitZ() - level_up_)).normalized();
}

// The lidars' odometry runs also while it is not needed, so that it can take over at any moment.
bool EgoMotion::Update(Instant now, Duration turn_period) {
  if (!lidar_) return false;
  const MotionEstimate* external = external_.Fresh(now);
  const double seconds = has_started_ ? Seconds(now - lidar_->motion().time) : 0;
  const Eigen::Vector3d before_m = lidar_->motion().position_m;
  const bool jumped = lidar_->Update(now, turn_period, external);
  if (!jumped) {
    // A vehicle climbs only by driving. With no floor in sight, the fitted height may wander while it stands.
    constexpr double kSteepestWay = 0.5;
    const Eigen::Vector3d way_m = lidar_->motion().position_m - before_m;
    const double most_m = kSteepestWay * steady_.twist.head<2>().norm() * seconds;
    height_m_ += std::clamp(level_up_.dot(way_m), -most_m, most_m);
  }
  KeepLevel(steady_.twist, seconds);
  if (wanted_ != MotionSource::kExternal) external = nullptr;
  if (!std::exchange(has_started_, true)) {
    steady_.time = now;
    if (external != nullptr) steady_.twist = external->twist;
  }
  if (external != nullptr) {
    CrossCheck(*external, now);
    return AdoptExternal(*external);
  }
  return Adopt(MotionSource::kLidar, lidar_->estimate(), jumped, lidar_->is_known());
}

// Wheels slip and encoders freeze, and a lidar can be drawn along by a passing train. Neither is known to be
// right.
void EgoMotion::CrossCheck(const MotionEstimate& external, Instant now) {
  constexpr Duration kLongestDisagreement = std::chrono::milliseconds(500);
  const Twist difference = lidar_->estimate().twist - external.twist;
  const bool agree = difference.head<2>().norm() < 0.5 + 0.1 * external.twist.head<2>().norm() &&
                     std::abs(difference.z()) < 0.3;
  if (agree || !lidar_->is_known() || in_use_ != MotionSource::kExternal) last_agreed_ = now;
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
  const bool is_held = source != MotionSource::kLidar || (lidar_->is_placed() && !lidar_->is_adrift());
  if (is_held && last_held_ && (surprised || estimate.time - *last_held_ > kLongestBridged)) {
    ++steady_reset_count_;
    if (switched || source != MotionSource::kLidar || !lidar_->has_relocated()) ++reset_count_;
  }
  if (is_held) last_held_ = estimate.time;
  heading_doubt_rad_ *= std::exp(-std::abs(Seconds(estimate.time - steady_.time)) / kDoubtLastsS);
  steady_ = estimate;
  steady_.pose = source_frame_ * estimate.pose;
  // A filter mends only a part of its error at each step.
  heading_doubt_rad_ =
      std::max(heading_doubt_rad_, 2 * std::abs(WrapAngle(steady_.pose.heading_rad - expected.heading_rad)));
  // The tracker remembers one pose for each sector, which the beam takes some milliseconds to cross.
  constexpr double kPlacedWithinS = 0.002;
  heading_doubt_rad_ = std::max(heading_doubt_rad_, kPlacedWithinS * std::abs(steady_.twist.z()));
  is_known_ = is_known;
  return surprised;
}

}  // namespace lookout
