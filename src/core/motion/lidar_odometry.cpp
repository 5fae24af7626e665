#include "core/motion/lidar_odometry.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMapVoxels = 1 << 16;
constexpr std::size_t kMostSamples = 1 << 15;

// Of all lidars together. A search must make surfaces of a single turn; a sensor that has long stood only
// watches.
constexpr float kSamplesPerTurn = 1200;
constexpr float kSearchSamplesPerTurn = 10'000;
constexpr float kVotingSamplesPerTurn = 5000;
constexpr float kDormantSamplesPerTurn = 200;
constexpr Duration kDormantAfter = 5s;
constexpr float kViewSlotsPerTurn = 15'000;

// The spread of the velocity at which it is no longer known; at which surfaces can no longer be told from
// their neighbours; and that which is reported where two motions fit.
constexpr double kKnownSigmaMps = 0.22;
constexpr double kAdriftSigmaMps = 0.35;
constexpr double kAmbiguousSigmaMps = 20;
constexpr double kHardestBrakingMps2 = 3;
constexpr double kCoastingS = 10;

constexpr Duration kLongestGap = 300ms;
constexpr Duration kSearchPeriod = 1s;  // A search takes some milliseconds.
constexpr float kLostBelowShare = 0.3F;
constexpr double kFastestRadps = 8;  // No vehicle spins so fast; a filter that has lost its hold does.

const MotionStep kFoundSigmas =
    (MotionStep() << 0.01, 0.01, 0.01, 0.003, 0.003, 0.003, 0.15, 0.15, 0.1, 0.2, 0.2, 0.2).finished();

}  // namespace

LidarOdometry::LidarOdometry(std::span<const OdometryLidar> lidars)
    : map_(kMapVoxels), matcher_(kMostSamples), search_(kMostSamples) {
  rig_.lidars_m.fill(Eigen::Vector3f::Zero());
  for (const OdometryLidar& lidar : lidars) {
    rig_.lidars_m.at(lidars_.size()) = lidar.mount.position_m;
    lidars_.push_back({ReturnSampler(lidars_.size(), lidar)});
  }
  samples_.reserve(kMostSamples);
  gathered_.reserve(kMostSamples);
}

void LidarOdometry::SetBody(std::span<const Eigen::AlignedBox3f> body) {
  for (Lidar& lidar : lidars_) lidar.sampler.SetBody(body);
}

bool LidarOdometry::IsDormant() const {
  return is_standing() && !standstill_.is_disturbed() && !standstill_.is_contested() &&
         motion_.time - standstill_.anchor()->time > kDormantAfter;
}

float LidarOdometry::SamplesPerTurn() const {
  if (!is_placed_ || gathering_since_) return kSearchSamplesPerTurn;
  if (is_standing() && standstill_.is_disturbed()) return kVotingSamplesPerTurn;
  return IsDormant() ? kDormantSamplesPerTurn : kSamplesPerTurn;
}

void LidarOdometry::Add(std::size_t lidar, const TimedReturns& returns, Duration turn_period) {
  auto& [sampler, empty_space] = lidars_[lidar];
  sampler.Sample(returns, turn_period, SamplesPerTurn() / static_cast<float>(lidars_.size()), rig_.floor_m,
                 samples_);
  if (!is_placed_ || drift_.count > 0 || IsDormant()) return;

  const Kinematics then = motion_.At(returns.time);
  if (!empty_space.Begin(returns.time, turn_period,
                         then.position_m + then.attitude * rig_.lidars_m[lidar].cast<double>()))
    return;
  const Eigen::Matrix3f rotation = then.attitude.cast<float>() * sampler.mount().linear();
  const std::size_t stride = PrimeStride(sampler.slots_per_turn() / kViewSlotsPerTurn + 1);
  for (std::size_t slot = 0; slot < returns.points.size(); slot += stride) {
    const Point& point = returns.points[slot];
    const Eigen::Vector3f sight_m = rotation * Eigen::Vector3f(point.x_m, point.y_m, point.z_m);
    if (const float range_m2 = sight_m.squaredNorm(); range_m2 > 0 && std::isfinite(range_m2))
      empty_space.Add(sight_m);
  }
}

void LidarOdometry::Add(const ImuSample& sample, std::optional<std::size_t> lidar) {
  const Eigen::Isometry3f mount = lidar ? lidars_[*lidar].sampler.mount() : Eigen::Isometry3f::Identity();
  if (!imu_.Add(sample, lidar.value_or(lidars_.size()), mount)) return;
  filter_.ForgetImu();
  imu_agreed_s_ = 0;
}

bool LidarOdometry::Update(Instant now, Duration turn_period, const MotionEstimate* wheels) {
  if (!start_) {
    start_ = last_sampled_ = now;
    filter_.Reset({now}, kFoundSigmas);
  }
  const double seconds = Seconds(now - filter_.motion().time);
  const std::optional<ImuMean> imu = imu_.MeanOver(filter_.motion().time, now);
  if (now - last_sampled_ > std::max(kLongestGap, 2 * turn_period)) LoseMap();
  if (!samples_.empty()) last_sampled_ = now;

  Predict(now, imu);
  const MotionStep step = is_placed_ ? Register() : MotionStep::Zero();
  if (imu) FuseGyro(*imu, seconds);
  if (wheels != nullptr) FuseWheels(*wheels);
  JudgeDrift(seconds);
  if (is_placed_) JudgeMatches(step, seconds / Seconds(turn_period));
  if (is_placed_) HoldIfStanding(step, turn_period);

  const Kinematics before =
      std::exchange(motion_, standstill_.anchor() ? standstill_.anchor()->At(now) : filter_.motion());
  constexpr double kSettlesInS = 2;
  const Eigen::Vector3f up = (motion_.attitude * Eigen::Vector3d::UnitZ()).cast<float>();
  if (is_placed_) rig_.up = (rig_.up + (up - rig_.up) * std::min(seconds / kSettlesInS, 1.0)).normalized();
  constexpr double kUnseenTiltingS = 0.15;
  rig_.tilt_doubt_rad = static_cast<float>(std::min(kUnseenTiltingS * filter_.rocking_radps(), 0.1));
  if (is_placed_) ExtendMap();
  const bool jumped = Search(turn_period);
  map_.Drive((motion_.position_m - before.position_m).norm());
  map_doubt_.Drive(motion_.position_m - before.position_m);
  samples_.clear();
  return jumped;
}

Eigen::Vector3d LidarOdometry::Weakest(int turned) const {
  const Eigen::Vector2d way = drift_.weakest.cast<double>();
  return filter_.motion().attitude.conjugate() *
         (turned == 0 ? Eigen::Vector3d(way.x(), way.y(), 0) : Eigen::Vector3d(-way.y(), way.x(), 0));
}

// Along the vehicle's axes.
Eigen::Matrix3d LidarOdometry::AdriftProjector() const {
  Eigen::Matrix3d projector = Eigen::Matrix3d::Zero();
  for (int i = 0; i < drift_.count; ++i) projector += Weakest(i) * Weakest(i).transpose();
  return projector;
}

void LidarOdometry::Predict(Instant now, const std::optional<ImuMean>& imu) {
  const double seconds = Seconds(now - filter_.motion().time);
  // An accelerometer alone soon runs away, so it helps only while something else holds the velocity.
  const bool is_felt =
      imu && is_placed_ && drift_.count == 0 && IsImuTrusted(now) && accelerometer_trust_.IsTrusted(now);
  filter_.Predict(now, is_felt ? std::optional(imu->acceleration_mps2) : std::nullopt);
  for (int i = 0; i < drift_.count; ++i) {
    filter_.Release(Weakest(i), 0);
    filter_.Slow(Weakest(i), 1 - std::exp(-seconds / kCoastingS));
  }

  // A true one leaves the lidar little to mend.
  constexpr double kMendedOverS = 0.5;
  constexpr double kMostMendedMps = 0.5;
  velocity_mended_mps_ *= is_felt ? std::exp(-seconds / kMendedOverS) : 0;
  if (imu) accelerometer_trust_.Note(velocity_mended_mps_.norm() < kMostMendedMps, now);
}

// Returns the step from the motion at which the matches were found.
MotionStep LidarOdometry::Register() {
  constexpr int kMostMatchings = 4;
  constexpr int kRoundsOfAMatching = 2;
  constexpr double kRematchesBeyondM = 0.08;
  constexpr double kUsualRangeM = 15;
  if (samples_.empty()) {
    matcher_.Match({}, Placer(filter_.motion(), rig_), drift_, map_);
    return MotionStep::Zero();
  }

  // The misses are weighed leniently at first, as the prediction may be off, and strictly at last.
  Vector6d doubt = filter_.covariance().diagonal().head<6>();
  MotionStep matched_at = MotionStep::Zero();
  MotionStep step = MotionStep::Zero();
  MatchEvidence evidence;
  // Where wheels tell the length of a bare corridor, its few stray matches would only teach them a wrong
  // scale.
  constexpr float kFewestHolding = 6;
  Drift drift = drift_;
  if (holding_ < kFewestHolding && wheel_state(true) == AidState::kInUse)
    drift.count = std::max(drift.count, 1);
  const bool spans_time = samples_.front().time != samples_.back().time;
  for (int matching = 0; matching < kMostMatchings; ++matching) {
    matched_at = step;
    Kinematics motion = filter_.motion();
    motion.Move(step.head<6>());
    motion.Accelerate(step.tail<6>());
    matcher_.Match(samples_, Placer(motion, rig_), drift, map_);
    if (is_standing()) matcher_.DoubtWhatMayBeCarried(samples_);
    for (int round = 0; round < kRoundsOfAMatching; ++round) {
      evidence = matcher_.Weigh(step - matched_at, doubt, spans_time);
      evidence.pull += evidence.information * matched_at;
      const MotionStep next = filter_.StepFor(evidence);
      doubt = (next - step).head<6>().cwiseAbs2().cwiseMin(doubt);
      step = next;
    }
    const MotionStep change = step - matched_at;
    if (change.head<3>().norm() + kUsualRangeM * change.segment<3>(3).norm() < kRematchesBeyondM) break;
  }
  filter_.Correct(evidence);
  velocity_mended_mps_ += step.segment<3>(6);
  return step - matched_at;
}

void LidarOdometry::FuseGyro(const ImuMean& imu, double seconds) {
  const Instant now = filter_.motion().time;
  const bool agrees = filter_.CorrectByGyro(imu.rate_radps, imu.rate_sigma_radps, IsImuTrusted(now));
  gyro_trust_.Note(agrees, now);
  if (agrees && is_placed_) imu_agreed_s_ += seconds;
}

// One that is mounted wrongly would drag the pose along before the lidar could object, so it is first only
// watched.
bool LidarOdometry::IsImuTrusted(Instant now) const {
  constexpr double kProbationS = 1;
  return imu_agreed_s_ > kProbationS && gyro_trust_.IsTrusted(now);
}

void LidarOdometry::FuseWheels(const MotionEstimate& wheels) {
  const Instant now = filter_.motion().time;
  if (wheels.time <= wheels_used_) return;
  wheels_used_ = wheels.time;
  // A sample tells of a moment ago.
  constexpr double kHardestTurningRadps2 = 4;
  const double age_s = std::abs(Seconds(now - wheels.time)) + 0.01;
  const double speed_sigma_mps = 0.02 + 0.01 * std::abs(wheels.twist.x()) + kHardestBrakingMps2 * age_s / 2;
  const Eigen::Vector3d sigmas(speed_sigma_mps, 2 * speed_sigma_mps, 0.03 + kHardestTurningRadps2 * age_s);

  const bool is_trusted = wheel_trust_.IsTrusted(now);
  for (int i = 0; is_trusted && i < drift_.count; ++i)
    filter_.Release(Weakest(i), std::max(adrift_sigma_mps_, wheels.twist.norm()));
  const bool agrees = filter_.CorrectByWheels(wheels.twist, sigmas, is_trusted);
  wheel_trust_.Note(agrees || drift_.count > 0, now);
  if (!agrees || !is_trusted) return;
  if (drift_.count > 0 && is_placed_) map_doubt_.Keep();
  drift_.count = 0;
  is_ambiguous_ = false;
  if (std::abs(wheels.twist.x()) > 2 * speed_sigma_mps) standstill_.End();
}

void LidarOdometry::JudgeDrift(double seconds) {
  const Eigen::Matrix3d rotation = filter_.motion().attitude.toRotationMatrix();
  const Eigen::Matrix2d spread =
      (rotation * filter_.covariance().block<3, 3>(6, 6) * rotation.transpose()).topLeftCorner<2, 2>();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2d> axes;
  axes.computeDirect(spread);
  if (drift_.count < 2 && axes.eigenvalues()[1] > kAdriftSigmaMps * kAdriftSigmaMps) {
    if (drift_.count++ == 0) {
      drift_.weakest = axes.eigenvectors().col(1).cast<float>();
      adrift_sigma_mps_ = kAdriftSigmaMps;
      map_doubt_.Coast(kAdriftSigmaMps, Eigen::Vector3d(1, 1, 0).asDiagonal());
      search_due_ = std::min(search_due_, filter_.motion().time);
    }
    for (Lidar& lidar : lidars_) lidar.empty_space.Clear();
  }
  if (drift_.count > 0) {
    adrift_sigma_mps_ = std::min(adrift_sigma_mps_ + kHardestBrakingMps2 / 2 * seconds, kUnknownSigmaMps);
    map_doubt_.Coast(adrift_sigma_mps_ * seconds, rotation * AdriftProjector() * rotation.transpose());
    return;
  }
  // Where wheels alone tell the way, the next surfaces to be mapped inherit their error.
  constexpr double kUnheldM = 0.05;
  const Eigen::Vector3d weakest = Weakest();
  if (weakest.dot(filter_.covariance().topLeftCorner<3, 3>() * weakest) > kUnheldM * kUnheldM) {
    constexpr double kWheelError = 0.03;
    const Eigen::Vector3d along = rotation * weakest;
    map_doubt_.Coast(kWheelError * filter_.motion().velocity_mps.norm() * seconds, along * along.transpose());
  }
}

void LidarOdometry::JudgeMatches(const MotionStep& step, double turns) {
  constexpr float kFacesWithinCos = 0.6F;
  const auto kept = static_cast<float>(std::exp(-turns));
  const float usual_share = fitting_ / std::max(matched_, 1.0F);
  facing_ *= kept;
  fitting_ *= kept;
  matched_ *= kept;
  holding_ *= kept;
  const float matched_before = matched_;
  const float fitting_before = fitting_;
  const Eigen::Matrix<float, 12, 1> own_step = step.cast<float>();
  for (const SurfaceMatch& match : matcher_.matches()) {
    const bool fits = match.Fits(ScanMatcher::MissAfter(match, own_step));
    if (!match.is_guess) map_.Judge(match.voxel, fits);
    if (!match.is_upright()) continue;
    matched_ += 1;
    fitting_ += fits ? 1 : 0;
    if (fits && std::abs(match.normal.head<2>().dot(drift_.weakest)) > kFacesWithinCos) holding_ += 1;
    if (fits) facing_ += match.normal.head<2>() * match.normal.head<2>().transpose();
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> axes;
  axes.computeDirect(facing_);
  if (fitting_ > 1) drift_.weakest = axes.eigenvectors().col(0);

  // Most of what fitted a moment ago no longer does: a jerk has been taken for outliers.
  constexpr float kFewestToJudge = 20;
  constexpr float kStartlingShare = 0.7F;
  const float matched_now = matched_ - matched_before;
  if (!is_standing() && matched_now > kFewestToJudge &&
      fitting_ - fitting_before < kStartlingShare * usual_share * matched_now)
    filter_.DoubtTurning();
  if (filter_.motion().rate_radps.norm() > kFastestRadps) {
    filter_.Reset({motion_.time, motion_.position_m, motion_.attitude}, kFoundSigmas);
    LoseMap();
  }
  if (drift_.count == 0 && matched_ > kFewestToJudge && fitting_ < kLostBelowShare * matched_) LoseMap();
}

void LidarOdometry::HoldIfStanding(const MotionStep& step, Duration turn_period) {
  if (drift_.count > 0) return standstill_.End();
  const Instant now = filter_.motion().time;
  if (standstill_.Update(filter_.motion(), samples_, matcher_.matches(), step, turn_period, map_) ==
      Standstill::Verdict::kOthersMoved) {
    filter_.Reset(standstill_.anchor()->At(now), kFoundSigmas / 3);
    contested_until_ = now + 1s;
  }
}

void LidarOdometry::ExtendMap() {
  if (is_standing() && standstill_.is_disturbed()) return;
  const Placer placer(motion_, rig_);
  for (std::size_t i = 0; i < samples_.size(); ++i) {
    if (matcher_.IsMapped(i)) continue;
    const MapPoint point = placer.InMap(samples_[i]);
    if (point.is_floor || !lidars_[samples_[i].lidar].empty_space.WasSeenEmpty(point.place_m))
      map_.Add(point, samples_[i].time, !is_standing());
  }
}

void LidarOdometry::LoseMap() {
  if (is_placed_) filter_.Settle(rig_.up.cast<double>());
  is_placed_ = false;
  gathering_since_.reset();
  search_due_ = Instant::min();
  standstill_.End();
  fitting_ = matched_ = 0;
  for (Lidar& lidar : lidars_) lidar.empty_space.Clear();
}

void LidarOdometry::BeginMap(const Kinematics& motion, Duration turn_period) {
  map_.Clear();
  map_.TrustAll(motion.time);
  const Placer last(motion, rig_);
  const Placer before(motion.At(motion.time - turn_period), rig_);
  for (const SampledReturn& sample : gathered_)
    map_.Add((sample.time > motion.time - turn_period ? last : before).InMap(sample), sample.time, true);
  has_map_ = true;
}

// Gathers two dense turns whenever the motion is to be sought. Returns true once it has them.
bool LidarOdometry::Gather(Duration turn_period) {
  const Instant now = motion_.time;
  if (is_placed_ && (drift_.count == 0 || now < search_due_)) {
    gathering_since_.reset();
    return false;
  }
  if (!gathering_since_) {
    gathered_.clear();
    if (samples_.empty()) return false;
    const bool is_cloud = samples_.front().time == samples_.back().time;
    gathering_since_ = samples_.front().time - (is_cloud ? turn_period : Duration());
    if (is_placed_) {  // These were sampled thinly.
      gathering_since_ = now;
      return false;
    }
  }
  const std::size_t room = gathered_.capacity() - gathered_.size();
  gathered_.insert(gathered_.end(), samples_.begin(), samples_.begin() + std::min(room, samples_.size()));
  if (now - *gathering_since_ < turn_period * 39 / 20) return false;
  gathering_since_.reset();
  search_due_ = now + kSearchPeriod;
  std::ranges::sort(gathered_, {}, [](const SampledReturn& sample) {
    return std::tuple(sample.time, sample.place_m.x(), sample.place_m.y());
  });
  return true;
}

bool LidarOdometry::Search(Duration turn_period) {
  const Instant now = motion_.time;
  has_relocated_ = false;
  if (!Gather(turn_period)) return false;

  const Kinematics believed = filter_.motion();
  search_.SetAided(wheel_state(true) == AidState::kInUse);
  std::optional<MotionSearch::Found> found =
      search_.FindTwist(gathered_, turn_period, believed, rig_, is_placed_ ? drift_.count - 1 : 2);
  if (found) is_ambiguous_ = found->is_ambiguous;
  if (!found || (is_placed_ && found->drift.count >= drift_.count)) return false;

  Kinematics motion = found->motion;
  if (!has_map_) {
    // The first to succeed tells how the vehicle has moved ever since the start.
    motion = Kinematics{*start_, Eigen::Vector3d::Zero(), Eigen::Quaterniond::Identity(), motion.velocity_mps,
                        motion.rate_radps}
                 .At(now);
    if (found->drift.count == 0) map_doubt_.Mend();
  } else if (!is_placed_ && found->drift.count == 0 && map_doubt_.coasted_m() < MotionSearch::kReachM) {
    constexpr float kLeastShare = 0.6F;
    const MotionSearch::Found place = search_.FindPlace(motion, rig_, map_);
    // Between racks other places fit too, but it cannot have got there in a moment.
    constexpr double kNearM = 0.4;
    const bool is_near =
        map_doubt_.coasted_m() < kNearM && (place.motion.position_m - motion.position_m).norm() < kNearM;
    has_relocated_ = place.drift.count == 0 && (is_near || !place.is_ambiguous) && place.share > kLeastShare;
    if (has_relocated_) motion = place.motion;
  }
  if (has_relocated_) {
    map_doubt_.Mend();
  } else {
    if (has_map_) map_doubt_.Keep(PoseCovariance() - map_doubt_.covariance());
    BeginMap(motion, turn_period);
  }

  const bool was_lost = !std::exchange(is_placed_, true) && now - *start_ > 3 * turn_period;
  drift_ = found->drift;
  filter_.Reset(motion_ = motion, kFoundSigmas);
  constexpr double kSurpriseMps = 0.5;
  constexpr double kSurpriseRadps = 0.1;
  return was_lost || (motion.velocity_mps - believed.velocity_mps).norm() > kSurpriseMps ||
         std::abs(motion.rate_radps.z() - believed.rate_radps.z()) > kSurpriseRadps;
}

Eigen::Matrix3d LidarOdometry::VelocityCovariance() const {
  const double sigma_mps = is_ambiguous_ ? kAmbiguousSigmaMps : adrift_sigma_mps_;
  Eigen::Matrix3d covariance =
      filter_.covariance().block<3, 3>(6, 6) + sigma_mps * sigma_mps * AdriftProjector();
  if (motion_.time < contested_until_) covariance.diagonal().head<2>().array() += 1;
  return covariance;
}

bool LidarOdometry::is_known() const {
  const Eigen::Matrix2d spread = VelocityCovariance().topLeftCorner<2, 2>();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2d> axes;
  axes.computeDirect(spread, Eigen::EigenvaluesOnly);
  return (is_placed_ || wheel_state(true) == AidState::kInUse) &&
         axes.eigenvalues()[1] < kKnownSigmaMps * kKnownSigmaMps;
}

MotionEstimate LidarOdometry::estimate() const {
  const Eigen::Matrix3d level = motion_.Tilt().toRotationMatrix();
  const Eigen::Vector3d velocity_mps = level * motion_.velocity_mps;
  MotionEstimate estimate{motion_.time,
                          motion_.FromAbove(),
                          {velocity_mps.x(), velocity_mps.y(), level.row(2).dot(motion_.rate_radps)}};
  estimate.twist_covariance.topLeftCorner<2, 2>() =
      (level * VelocityCovariance() * level.transpose()).topLeftCorner<2, 2>();
  estimate.twist_covariance(2, 2) = filter_.covariance()(11, 11);
  if (is_standing() && !standstill_.is_disturbed() && is_known()) estimate.twist_covariance /= 100;
  return estimate;
}

Matrix6d LidarOdometry::PoseCovariance() const {
  Matrix6d rotation = Matrix6d::Zero();
  rotation.topLeftCorner<3, 3>() = rotation.bottomRightCorner<3, 3>() = motion_.attitude.toRotationMatrix();
  const Vector6d held_back = motion_.StepTo(filter_.motion());
  return map_doubt_.covariance() +
         rotation * (filter_.covariance().topLeftCorner<6, 6>() + held_back * held_back.transpose()) *
             rotation.transpose();
}

AidState LidarOdometry::imu_state() const {
  const auto& [accepted, invalid, late] = imu_.counts();
  return std::max(gyro_trust_.StateAt(motion_.time, accepted + invalid + late > 0),
                  accelerometer_trust_.IsTrusted(motion_.time) ? AidState::kAbsent : AidState::kContradicted);
}

}  // namespace lookout
