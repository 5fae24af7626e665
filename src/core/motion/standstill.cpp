#include "core/motion/standstill.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <utility>

namespace lookout {
namespace {

// It stands once the pose has kept within these for a while.
constexpr double kCalmM = 0.02;
constexpr double kCalmRad = Radians(0.25);
constexpr Duration kCalmFor = std::chrono::milliseconds(600);

// A return tells the two poses apart if they put it this far apart. Nothing else can turn the whole view.
constexpr float kTellingM = 0.035F;
constexpr double kTurnedRad = Radians(0.5);

constexpr float kDecisiveChi2 = 6;  // One pose explains the return twenty times as well as the other.
constexpr std::size_t kFewestWitnesses = 4;
constexpr std::ptrdiff_t kFewestVotes = 4;
constexpr std::ptrdiff_t kVotesPerStray = 100;

}  // namespace

void Standstill::Settle(const Kinematics& motion) {
  const Vector6d step = calm_ ? calm_->StepTo(motion) : Vector6d::Zero();
  const Vector6d off = step - calm_sum_ / std::max(calm_count_, 1);
  if (!calm_ || off.head<3>().norm() > kCalmM || off.tail<3>().norm() > kCalmRad) {
    calm_ = Kinematics{motion.time, motion.position_m, motion.attitude};
    calm_sum_.setZero();
    calm_count_ = 1;
    return;
  }
  calm_sum_ += step;
  ++calm_count_;
  if (motion.time - calm_->time < kCalmFor) return;
  anchor_ = std::exchange(calm_, std::nullopt);
  anchor_->Move(calm_sum_ / calm_count_);
  voting_since_.reset();
  votes_.clear();
  contested_since_.reset();
}

// The surfaces that have voted for standing, counted only as far as it matters.
std::size_t Standstill::CountWitnesses() const {
  boost::container::static_vector<SurfaceMap::VoxelId, kFewestWitnesses> witnesses;
  for (const Vote& vote : votes_) {
    if (witnesses.size() == kFewestWitnesses) break;
    if (vote.is_for_standing && std::ranges::count(witnesses, vote.voxel) == 0)
      witnesses.push_back(vote.voxel);
  }
  return witnesses.size();
}

// A match votes if it fits either the held pose or the moving one, and clearly not both.
void Standstill::TakeVotes(const Kinematics& motion, std::span<const SampledReturn> samples,
                           std::span<const SurfaceMatch> matches, const MotionStep& step,
                           const SurfaceMap& map) {
  const Vector6d back = motion.StepTo(*anchor_);
  const Eigen::Matrix<float, 12, 1> as_moving = step.cast<float>();
  Eigen::Matrix<float, 12, 1> as_standing = as_moving;
  as_standing += (MotionStep() << back, -motion.velocity_mps, -motion.rate_radps).finished().cast<float>();
  for (const SurfaceMatch& match : matches) {
    const float moving_m = std::abs(ScanMatcher::MissAfter(match, as_moving));
    const float standing_m = std::abs(ScanMatcher::MissAfter(match, as_standing));
    if (std::abs(moving_m * moving_m - standing_m * standing_m) < kDecisiveChi2 * match.variance_m2 ||
        !match.Fits(1.5F * std::min(moving_m, standing_m)))
      continue;
    // What was mapped from a held pose would only confirm it.
    const bool may_witness = !samples[match.sample].MayBeCarried() &&
                             map.WasBegunBy(match.voxel, contested_since_.value_or(motion.time));
    if (standing_m > moving_m || may_witness)
      votes_.push_back({motion.time, match.voxel, standing_m < moving_m});
  }
}

Standstill::Verdict Standstill::Update(const Kinematics& motion, std::span<const SampledReturn> samples,
                                       std::span<const SurfaceMatch> matches, const MotionStep& step,
                                       Duration turn_period, SurfaceMap& map) {
  if (!anchor_) {
    Settle(motion);
    return Verdict::kNone;
  }
  const Vector6d back = motion.StepTo(*anchor_);
  disturbed_ = back.head<3>().norm() > kCalmM || back.tail<3>().norm() > kCalmRad;
  if (back.tail<3>().norm() > kTurnedRad || std::abs(back.z()) > 2 * kTellingM) End();
  if (back.head<3>().norm() < kTellingM) voting_since_.reset();
  if (!anchor_ || back.head<3>().norm() < kTellingM) return Verdict::kNone;

  if (!voting_since_) voting_since_ = motion.time;
  TakeVotes(motion, samples, matches, step, map);
  while (!votes_.empty() && votes_.front().time <= motion.time - turn_period) votes_.pop_front();
  // Strays fall away as the two poses part, and true witnesses do not.
  if (motion.time - *voting_since_ < turn_period * 9 / 10 || back.head<3>().norm() < 3 * kTellingM)
    return Verdict::kNone;

  const std::ptrdiff_t for_standing = std::ranges::count(votes_, true, &Vote::is_for_standing);
  const std::ptrdiff_t for_moving = std::ssize(votes_) - for_standing;
  // Once others are known to move, fewer witnesses will do, and a start has to be shown.
  const bool has_witnesses = for_standing * kVotesPerStray >= for_moving &&
                             CountWitnesses() >= (contested_since_ ? kFewestWitnesses / 2 : kFewestWitnesses);
  const bool others_moved = has_witnesses || (contested_since_ && for_moving < kFewestVotes);
  if (!others_moved) {
    End();
    return Verdict::kNone;
  }
  for (const Vote& vote : votes_) {
    if (!vote.is_for_standing) map.Erase(vote.voxel);
  }
  votes_.clear();
  voting_since_.reset();
  if (!contested_since_) contested_since_ = motion.time;
  return Verdict::kOthersMoved;
}

}  // namespace lookout
