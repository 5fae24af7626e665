#include "core/motion/lidar_odometry.hpp"

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/motion/motion_search.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// Two turns of eight lidars in a forest.
constexpr std::size_t kMostLandmarks = 32768;

// How far the twist wanders in a second: m/s along x and y, and rad/s.
const Eigen::Vector3d kTwistWander(0.7, 0.7, 2);

// A motion that nothing fixes is known to within this, and slowly taken to have stopped.
const MotionStep kGreatestSigma = (MotionStep() << 1, 1, 0.3, 3, 3, 1).finished();
constexpr double kAmbiguousSigmaMps = 20;
constexpr double kCoastingS = 10;

// After no more than this, the near landmarks are within the finest tolerance already.
const MotionStep kSlightStep = (MotionStep() << 0.015, 0.015, 0.0015, 0.2, 0.2, 0.02).finished();

constexpr float kHindsightS = 0.02F;
constexpr Duration kFixHoldsFor = 300ms;
constexpr double kLostBelowShare = 0.15;

// After longer, the vehicle could be in another place that looks the same.
constexpr Duration kLongestRelocatedOutage = 2s;

// A search takes some milliseconds, so they are rationed.
constexpr double kSearchesInHand = 4;
constexpr double kSearchesPerSecond = 1;

}  // namespace

LidarOdometry::LidarOdometry() : covariance_(kGreatestSigma.cwiseAbs2().asDiagonal()) {
  landmarks_.reserve(kMostLandmarks);
  estimate_.twist_covariance = covariance_.bottomRightCorner<3, 3>();
  searches_left_ = kSearchesInHand;
}

bool LidarOdometry::Update(Instant now, Duration turn_period) {
  if (!start_) start_ = estimate_.time = now;
  // Each landmark takes part in every update of one turn, but may count only once.
  const double novelty = std::min(Seconds(now - estimate_.time) / Seconds(turn_period), 1.0);
  searches_left_ =
      std::min(searches_left_ + kSearchesPerSecond * Seconds(now - estimate_.time), kSearchesInHand);

  MapWhatIsOlderThan(now - turn_period * 19 / 20);
  const auto forgotten =
      std::ranges::remove_if(landmarks_.begin(), landmarks_.begin() + mapped_count_,
                             [&](const Landmark& old) { return old.time < now - turn_period * 39 / 20; });
  mapped_count_ -= forgotten.size();
  landmarks_.erase(forgotten.begin(), forgotten.end());
  Predict(now);

  // At speed, walls and the traffic around can fit standing still, so the first fit is always a search.
  const MotionEstimate predicted = estimate_;
  has_relocated_ = false;
  is_stranded_ |= last_fixed_ && !is_fixed() && last_turn().empty();
  bool lost = !has_searched_ || is_stranded_;
  if (!lost) {
    const Alignment alignment = Correct(novelty);
    lost = alignment.is_fixable && alignment.least_share < kLostBelowShare;
    // A fit that comes out of the blue may be one of several, which only a search can tell.
    lost |= is_ambiguous_ || (alignment.is_fixed && !is_fixed());
    if (alignment.is_fixed && !lost) last_fixed_ = now;
  }
  // The filter is given a turn to catch up by itself.
  const bool stays_lost = lost && (!last_fixed_ || now - *last_fixed_ >= turn_period);
  const bool jumped = stays_lost && MaySearch() && Search(predicted, turn_period);
  estimate_.twist_covariance = covariance_.bottomRightCorner<3, 3>();
  if (is_ambiguous_)
    estimate_.twist_covariance.diagonal().head<2>().setConstant(kAmbiguousSigmaMps * kAmbiguousSigmaMps);
  return jumped;
}

void LidarOdometry::Suggest(const Twist& twist) {
  if (!is_fixed()) estimate_.twist = twist;
}

bool LidarOdometry::is_fixed() const { return last_fixed_ && estimate_.time - *last_fixed_ < kFixHoldsFor; }

void LidarOdometry::MapWhatIsOlderThan(Instant time) {
  const auto unmapped = landmarks_.begin() + mapped_count_;
  const auto newer =
      std::partition(unmapped, landmarks_.end(), [&](const Landmark& seen) { return seen.time <= time; });
  // Each goes by the estimate of its own time: in a sharp turn the newest says little of a turn ago.
  past_.push_back(placement());
  for (const Landmark& landmark : std::span(unmapped, newer)) {
    const auto is_later = [&](const Placement& then) { return then.SecondsAfter(landmark) < -kHindsightS; };
    if (!is_stranded_) map_.Add(*std::find_if(past_.begin(), past_.end() - 1, is_later), landmark);
  }
  mapped_count_ = newer - landmarks_.begin();
}

void LidarOdometry::Predict(Instant now) {
  const double seconds = Seconds(now - estimate_.time);
  if (!is_fixed()) estimate_.twist *= std::exp(-seconds / kCoastingS);
  estimate_.pose = estimate_.PoseAt(now);
  estimate_.time = now;

  MotionMatrix onward = MotionMatrix::Identity();
  onward.topRightCorner<3, 3>().diagonal().setConstant(seconds);
  const Eigen::Matrix3d wander = (kTwistWander.cwiseAbs2() * seconds).asDiagonal();
  MotionMatrix noise;
  noise << wander * seconds * seconds / 3, wander * seconds / 2, wander * seconds / 2, wander;
  covariance_ = onward * covariance_ * onward.transpose() + noise;

  const MotionStep shrink = kGreatestSigma.cwiseQuotient(covariance_.diagonal().cwiseSqrt()).cwiseMin(1);
  covariance_ = shrink.asDiagonal() * covariance_ * shrink.asDiagonal();
}

Alignment LidarOdometry::Correct(double novelty) {
  const MotionEstimate predicted = estimate_;
  const MotionMatrix prior = covariance_.ldlt().solve(MotionMatrix::Identity());
  MotionStep step = MotionStep::Zero();
  Alignment alignment;
  Eigen::LDLT<MotionMatrix> posterior;
  constexpr std::array kTolerancesM{0.3F, 0.15F, 0.08F, 0.06F};
  bool was_foreseen = false;
  for (const float tolerance_m : kTolerancesM) {
    if (was_foreseen && tolerance_m != kTolerancesM.back()) continue;
    alignment = Align(map_, placement(), last_turn(), tolerance_m);
    posterior.compute(prior + novelty * alignment.information);
    step += posterior.solve(novelty * alignment.pull - prior * step);
    estimate_.pose = predicted.pose * PlanarPose{step.head<2>(), step[2]};
    estimate_.twist = predicted.twist + step.tail<3>();
    was_foreseen = (step.cwiseAbs().array() < kSlightStep.array()).all();
  }
  covariance_ = posterior.solve(MotionMatrix::Identity());
  return alignment;
}

bool LidarOdometry::MaySearch() const {
  return searches_left_ >= 1 && !last_turn().empty() && 5 * turn_before().size() >= 3 * last_turn().size();
}

// A wrong twist bends two turns in the same way, so one still fits the other, shifted by one period of the
// error.
bool LidarOdometry::Search(const MotionEstimate& expected, Duration turn_period) {
  searches_left_ -= 1;
  const auto map_turn_before = [&](LandmarkMap& map, const MotionEstimate& motion) {
    const Placement placement(motion.pose, motion.twist, motion.time);
    map.Clear();
    for (const Landmark& landmark : turn_before()) map.Add(placement, landmark);
  };
  map_turn_before(search_map_, expected);
  const FoundShift found =
      SearchMotion(search_map_, last_turn(), expected.pose, expected.twist, expected.time);
  const bool first = !std::exchange(has_searched_, true);
  const bool may_relocate =
      is_stranded_ && last_fixed_ && estimate_.time - *last_fixed_ < kLongestRelocatedOutage;
  if (may_relocate && (!found.alignment.is_fixed || found.is_ambiguous)) return false;
  const bool was_stranded = std::exchange(is_stranded_, false);
  if (!first && !found.alignment.is_fixed) {
    if (was_stranded) map_turn_before(map_, expected);
    return false;
  }
  is_ambiguous_ = found.is_ambiguous;

  const double period_s = Seconds(turn_period);
  estimate_.twist = TwistTo(Travel(expected.twist, period_s) * found.shift, period_s);
  // The first to succeed tells how the vehicle has moved ever since the start; a later one, for one turn
  // only.
  const bool since_start = !last_fixed_ && estimate_.time - *start_ < 5 * turn_period;
  estimate_.pose =
      since_start ? Travel(estimate_.twist, Seconds(estimate_.time - *start_)) : expected.pose * found.shift;
  has_relocated_ = may_relocate && Relocate();
  map_turn_before(map_, estimate_);
  past_.clear();
  if (found.alignment.is_fixed && !is_ambiguous_) {
    covariance_ = (kGreatestSigma / 20).cwiseAbs2().asDiagonal();
    last_fixed_ = estimate_.time;
  }
  const double jump_m = first ? 0.05 : 0.2;
  return was_stranded || found.shift.position_m.norm() > jump_m ||
         std::abs(found.shift.heading_rad) > jump_m / 10;
}

// A vehicle whose lidar fails is likely to brake, so it is not where it has coasted to.
bool LidarOdometry::Relocate() {
  constexpr double kLeastShare = 0.5;
  const FoundShift found = SearchMotion(map_, last_turn(), estimate_.pose, estimate_.twist, estimate_.time);
  if (!found.alignment.is_fixed || found.is_ambiguous || found.alignment.least_share < kLeastShare)
    return false;
  estimate_.pose = estimate_.pose * found.shift;
  return true;
}

}  // namespace lookout
