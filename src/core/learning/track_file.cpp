#include "core/learning/track_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/learning/shape_groups.hpp"

namespace lookout {
namespace {

constexpr std::size_t SlotOfKind(Kind kind) { return static_cast<std::size_t>(kind); }

constexpr double kShortestWalkM = 3;
constexpr float kSlowestWalkMps = 0.3F;
constexpr float kFastestWalkMps = 2.2F;
constexpr float kLongestWalkerM = 0.85F;
constexpr float kShortestWalkerM = 1.25F;  // Children walk too, but so do trolleys, dogs and other robots.
constexpr float kSlowestDriveMps = 3;
constexpr float kShortestCarM = 3;
constexpr Duration kShortestStand = std::chrono::seconds(3);
constexpr Duration kLongestPause = std::chrono::seconds(150);
constexpr Duration kLongestWatch = std::chrono::minutes(45);  // That somebody keeps without a step.
constexpr double kFixtureReachM = 1;  // The middle of what is visible wanders with the view.

// The base's probabilities: that all but deny a kind, that raise a doubt, that spare whatever stands, that it
// is sure at, and that no teacher overrules.
constexpr float kBaseHardly = 0.2F;
constexpr float kBaseDoubt = 0.25F;
constexpr float kBaseMayBeHuman = 0.5F;
constexpr float kBaseSure = 0.7F;
constexpr float kBaseCertain = 0.95F;

constexpr float kTeacherOdds = 0.7F / 0.3F;
constexpr int kLabelsToOverlook = 5;

}  // namespace

bool FitsKind(float length_m, float top_m, Kind kind) {
  switch (kind) {
    case Kind::kPedestrian:
      return length_m < 1.2F && top_m > 0.7F && top_m < 2.3F;
    case Kind::kCyclist:
      return length_m < 2.6F && top_m > 1 && top_m < 2.3F;
    case Kind::kVehicle:
      return length_m >= 1.2F && top_m > 0.8F;
    case Kind::kUnknown:
      break;
  }
  return true;
}

void TrackFile::Add(const Observation& observation, const std::optional<KindProbabilities>& base_answer) {
  if (observation_count_ == 0) first_seen_ = observation.time;
  if (observation_count_++ == 0 || observation.reset_count != reset_count_)
    origin_m_ = observation.position_m;
  reset_count_ = observation.reset_count;
  last_seen_ = observation.time;
  reach_m_ = std::max(reach_m_, (observation.position_m - origin_m_).norm());
  has_moved_ |= observation.has_travelled || observation.speed_mps > 0;
  moving_count_ += observation.speed_mps > 0 ? 1 : 0;
  company_count_ += observation.has_company ? 1 : 0;
  speed_sum_mps_ += observation.speed_mps;
  length_sum_m_ += LengthM(observation.features);
  longest_m_ = std::max(longest_m_, LengthM(observation.features));
  tallest_m_ = std::max(tallest_m_, TopM(observation.features));
  if (!base_answer) return;
  has_base_ = true;
  for (std::size_t kind = 0; kind < kKindCount; ++kind) {
    base_sums_[kind] += (*base_answer)[kind];
    base_peaks_[kind] = std::max(base_peaks_[kind], (*base_answer)[kind]);
  }
}

void TrackFile::Add(const TeacherLabel& label) {
  if (label.kind == Kind::kUnknown) {
    ++overlooked_count_;
    return;
  }
  ++detection_count_;
  const float probability = std::clamp(label.probability, 0.01F, 0.99F);
  teacher_log_odds_[SlotOfKind(label.kind)] += std::log(probability / (1 - probability));
}

float TrackFile::MeanBaseAnswer(Kind kind) const {
  return base_sums_[SlotOfKind(kind)] / static_cast<float>(std::max(observation_count_, 1));
}

std::optional<Kind> TrackFile::ByMotion() const {
  if (reach_m_ < kShortestWalkM || moving_count_ < 3) return std::nullopt;
  const float speed_mps = speed_sum_mps_ / static_cast<float>(moving_count_);
  const float length_m = length_sum_m_ / static_cast<float>(observation_count_);
  if (speed_mps > kSlowestDriveMps && longest_m_ > kShortestCarM) return Kind::kVehicle;
  const bool walks = speed_mps > kSlowestWalkMps && speed_mps < kFastestWalkMps &&
                     length_m < kLongestWalkerM && tallest_m_ > kShortestWalkerM;
  // What keeps close beside another may be pushed or pulled by them.
  const bool may_be_pushed =
      4 * company_count_ > moving_count_ && MeanBaseAnswer(Kind::kPedestrian) < 2 * kBaseDoubt;
  const bool hardly_looks_human = has_base_ && MeanBaseAnswer(Kind::kPedestrian) < kBaseHardly;
  return walks && !may_be_pushed && !hardly_looks_human ? std::optional(Kind::kPedestrian) : std::nullopt;
}

bool TrackFile::IsFixture(Duration tenure) const {
  constexpr float kLongestCarM = 7;
  if (has_moved_ || last_seen_ - first_seen_ < kShortestStand) return false;
  if (reach_m_ > kFixtureReachM + longest_m_) return false;
  const bool may_be_parked = has_base_ ? base_peaks_[SlotOfKind(Kind::kVehicle)] > 2 * kBaseDoubt ||
                                             MeanBaseAnswer(Kind::kVehicle) > kBaseDoubt
                                       : FitsKind(longest_m_, tallest_m_, Kind::kVehicle) &&
                                             longest_m_ > kShortestCarM / 2 && longest_m_ < kLongestCarM &&
                                             tallest_m_ < 2.3F;
  if (may_be_parked) return false;
  // A rider at the lights, or two people together, are no longer than this.
  const float length_m = length_sum_m_ / static_cast<float>(observation_count_);
  if (length_m > 2.2F || tallest_m_ > 2.3F) return true;
  const float human = MeanBaseAnswer(Kind::kPedestrian) + MeanBaseAnswer(Kind::kCyclist);
  return human < kBaseSure && tenure >= (human >= kBaseMayBeHuman ? kLongestWatch : kLongestPause);
}

std::optional<Kind> TrackFile::ByTeacher() const {
  const Kind kind = Likeliest(teacher_log_odds_);
  return teacher_log_odds_[SlotOfKind(kind)] >= std::log(kTeacherOdds) ? std::optional(kind) : std::nullopt;
}

// Small detectors miss much, so their silence counts only where nothing else speaks for a kind.
bool TrackFile::IsOverlookedByTeacher() const {
  return detection_count_ == 0 && overlooked_count_ >= kLabelsToOverlook && !has_moved_ &&
         (!has_base_ || MeanBaseAnswer(Kind::kUnknown) > 1 - kBaseSure);
}

bool TrackFile::Contradicts(Kind kind) const {
  const Kind believed = Likeliest(base_sums_);
  const float sure = believed == Kind::kUnknown ? kBaseCertain : kBaseSure;
  const float length_m =
      kind == Kind::kVehicle ? longest_m_ : length_sum_m_ / static_cast<float>(observation_count_);
  return !FitsKind(length_m, tallest_m_, kind) || ByMotion().value_or(kind) != kind ||
         (believed != kind && MeanBaseAnswer(believed) > sure);
}

}  // namespace lookout
