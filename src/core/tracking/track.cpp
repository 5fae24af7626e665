#include "core/tracking/track.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "core/tracking/registration.hpp"
#include "core/tracking/shape.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr double kAccelerationSigmaMps2 = 2;
constexpr double kCorneringSigmaMps2 = 3;  // What is faster than a walker turns along curves.
constexpr double kFastestWalkMps = 2;

// What may be a person or cyclist starts with a narrower guess at its speed, lest it take up its neighbour.
constexpr double kCompactSpeedSigmaMps = 2.5;
constexpr double kVehicleSpeedSigmaMps = 9;
constexpr double kRangeOfCompactVehiclesM = 35;  // Further off, a few returns are all there is of a car.

// However long it was hidden, what stood still is looked for in its place, and a mover near its way.
constexpr double kStillSearchSigmaM = 0.25;
constexpr double kMoverSearchSigmaM = 1;

// Two lidars see different sides of it.
constexpr double kOtherLidarSigmaM = 0.1;

// Between a fragment and the whole, which has far more points, no way can be measured.
constexpr float kPointCountWeight = 0.4F;
constexpr float kMostFragmentDoubt = 10;

// The share of the doubt that a sighting removes, and of the existence that a miss leaves.
constexpr float kSightingWeight = 0.6F;
constexpr float kHighestExistence = 0.999F;
constexpr float kLeastExistence = 0.25F;
constexpr float kLeftIfFree = 0.45F;
constexpr float kLeftIfSparse = 0.7F;
constexpr float kLeftIfHidden = 0.95F;
constexpr std::uint32_t kSparsePoints = 10;  // So few may all fall between the beams of the next turn.
constexpr float kAbsenceMarginM = 0.3F;
constexpr float kCrownM = 0.15F;

constexpr double kShortestLostPartM = 1;

constexpr Duration kLongestCoast = 2s;
constexpr Duration kLongestCoastInSmoke = 4s;
constexpr Duration kLongestWaitInSmoke = 10s;
constexpr std::uint32_t kSightingsToWaitInSmoke = 5;

constexpr float kShortestPersonM = 0.5F;
constexpr float kLikelyVehicle = 0.3F;

}  // namespace

Track::Track(std::uint64_t id, const Sighting& first)
    : seen_(first.time),
      existence_(0.9F - 0.4F * kSparsePoints / (kSparsePoints + first.point_count)),
      sighting_count_(1),
      id_(id),
      born_(first.time),
      seen_alone_(first.time),
      viewed_(first.time),
      score_(first.score.value_or(0)),
      usual_point_count_(first.point_count) {
  StartFilter(first);
  kind_.Add(first.kinds, first.point_count, 0);
  coverage_.Add(first, Coverage::Relation::kAfterGap, Eigen::Vector2d::Zero(), box_.axis);
  Record(first);
}

void Track::StartFilter(const Sighting& sighting) {
  box_ = VisibleBox(sighting);
  const bool slow =
      is_compact() && (box_.centre_m - sighting.viewpoint.position_m).norm() < kRangeOfCompactVehiclesM;
  filter_ = MotionFilter(box_.centre_m, Locate(box_, sighting).sigma_m,
                         slow ? kCompactSpeedSigmaMps : kVehicleSpeedSigmaMps);
}

Expectation Track::ExpectedAt(Instant time) const {
  const double seconds = Seconds(time - seen_);
  const Eigen::Matrix4d& covariance = filter_.covariance();
  const double drift_m = kAccelerationSigmaMps2 * seconds * seconds / 2;
  const double variance_m2 =
      (covariance(0, 0) + covariance(1, 1) + seconds * seconds * (covariance(2, 2) + covariance(3, 3))) / 2 +
      seconds * (covariance(0, 2) + covariance(1, 3)) + drift_m * drift_m +
      (is_piece_ ? kStillSearchSigmaM * kStillSearchSigmaM : 0);
  const double limit_m =
      lidar_ == kDetector || moving_ || !is_established() ? kMoverSearchSigmaM : kStillSearchSigmaM;
  Expectation expected{box_, std::min(std::sqrt(variance_m2), limit_m)};
  if (filter_.turn_rate_radps() != 0)
    expected.box.axis = Eigen::Rotation2Dd(filter_.turn_rate_radps() * seconds) * box_.axis;
  expected.box.centre_m = filter_.position_m() + seconds * filter_.velocity_mps();
  return expected;
}

Box Track::WholeAround(const Box& expected) const {
  Box whole = reported_box_;
  whole.centre_m += expected.centre_m - box_.centre_m;
  return whole;
}

void Track::Update(Sighting& sighting, const DepthHistory& history, const MatchDoubt& doubt) {
  const bool same_turn = WasSeenInTurnOf(sighting);
  const bool is_main_part = !same_turn || sighting.point_count > point_count_;
  const bool starts_anew = StartsAnew(sighting);
  const std::optional<Location> registered = LocateByOutline(sighting);
  coverage_.Add(sighting, RelationOf(sighting), travel_mps() * Seconds(sighting.time - seen_), box_.axis);
  if (same_turn) {
    sighting.outline = coverage_.this_round().outline;
    sighting.box = BoxAround(sighting.outline, is_main_part ? sighting.box.axis : box_.axis);
    sighting.point_count += point_count_;
  } else {
    Confirm(1);
    usual_point_count_ += (is_established() ? kPointCountWeight : 1) * (point_count_ - usual_point_count_);
  }
  if (!IsFragment(sighting.point_count)) is_piece_ = sighting.is_piece;

  if (is_main_part) {
    Follow(sighting, registered ? *registered : Locate(ExpectedAt(sighting.time).box, sighting), doubt);
    if (starts_anew) StartFilter(sighting);
    if (!sighting.is_share) {
      seen_alone_ = seen_;
      const bool is_fragment = IsFragment(sighting.point_count);
      if (!is_fragment || (moving_ && !is_long_mover())) JudgeMotion(sighting, history);
      if (!is_fragment) kind_.Add(sighting.kinds, sighting.point_count, travel_mps().norm());
    }
    moving_ = HasProof() && HasPace();
  }
  Reshape(sighting, history);
  Record(sighting);
}

bool Track::StartsAnew(const Sighting& sighting) const {
  // What it was born of may turn out to be a fragment, which is no place to measure a way from.
  const bool was_fragment =
      sighting_count_ == 1 &&
      sighting.box.length_m() > std::max<double>(kShortestVehicleM, 2 * seen_length_m_) &&
      sighting.point_count > point_count_;
  // A wait in smoke is too long for the filter to bridge.
  return was_fragment || sighting.time - seen_ > kLongestCoast;
}

void Track::Confirm(float belief) {
  ++sighting_count_;
  existence_ = std::min(kHighestExistence, existence_ + belief * kSightingWeight * (1 - existence_));
}

// Only between two like views of something rigid.
std::optional<Location> Track::LocateByOutline(const Sighting& sighting) const {
  if (is_long_mover()) return LocateLongMover(ExpectedAt(sighting.time).box, sighting);
  if (!is_vehicle() && (is_compact() || !moving_)) return std::nullopt;
  if (sighting.lidar != lidar_ || RelationOf(sighting) != Coverage::Relation::kNext) return std::nullopt;
  const auto [box, sigma_m] = ExpectedAt(sighting.time);
  const Eigen::Vector2d turn = IntoAxes(box_.axis, box.axis);
  Outline outline = coverage_.this_round().outline;
  for (Eigen::Vector2d& corner_m : outline)
    corner_m = box.centre_m + OutOfAxes(turn, corner_m - box_.centre_m);
  return Register(outline, {box.centre_m, sigma_m}, sighting);
}

void Track::Follow(const Sighting& sighting, Location location, const MatchDoubt& doubt) {
  if (sighting.lidar != lidar_) location.sigma_m += kOtherLidarSigmaM;
  location.sigma_m = std::hypot(location.sigma_m, sighting.pose_doubt_m);
  const float growth = sighting.is_box() ? 1 : sighting.point_count / usual_point_count_;
  location.sigma_m *= std::clamp(std::max(growth, 1 / growth) / 2, 1.0F, kMostFragmentDoubt);

  // A sighting that is older than the filter is brought forward to it.
  const double seconds = Seconds(sighting.time - seen_);
  box_.axis = ExpectedAt(sighting.time).box.axis;
  filter_.Predict(std::max(seconds, 0.0), agility());
  box_.centre_m = location.position_m;
  filter_.Correct({.sensor_m = sighting.viewpoint.position_m,
                   .position_m = location.position_m - std::min(seconds, 0.0) * filter_.velocity_mps(),
                   .range_sigma_m = location.sigma_m,
                   .across_sigma_m = location.sigma_m},
                  doubt);
  seen_ = std::max(seen_, sighting.time);
}

void Track::Reshape(const Sighting& sighting, const DepthHistory& history) {
  const Box located = box_;
  const bool is_fragment = IsFragment(sighting.point_count);
  const bool keeps_shape = is_vehicle() || (is_fragment && kind() == Kind::kVehicle);
  if (!keeps_shape || IsSeenThrough(history)) {
    box_ = VisibleBox(sighting);
  } else if (!is_fragment) {
    box_ = Remember(box_, sighting, travel_mps());
  }
  Eigen::Vector2d shift_m = box_.centre_m - located.centre_m;
  if (is_long_mover()) {
    // Each piece places it a little differently. Taken for changes of shape, those would add up to a speed.
    const Eigen::Vector2d axis = box_.LongAxis();
    const double most_m = std::abs(box_.length_m() - located.length_m()) / 2;
    shift_m += axis * (std::clamp(axis.dot(shift_m), -most_m, most_m) - axis.dot(shift_m));
    filter_.Align(axis);
  }
  filter_.Shift(shift_m);
}

// Beams pass through the middle of its box, which must have been remembered from two things together.
bool Track::IsSeenThrough(const DepthHistory& history) const {
  const auto pass = history.PassOver(box_.centre_m, 1);
  if (!pass || !is_established()) return false;
  const Eigen::Vector2d then_m = box_.centre_m + travel_mps() * Seconds(pass->time - seen_);
  return std::ranges::all_of(std::array{0.25F, 0.6F}, [&](float share) {
    return history.Look(*pass, then_m, std::lerp(bottom_m(), top_m(), share), kAbsenceMarginM) ==
           Sight::kFree;
  });
}

Coverage::Relation Track::RelationOf(const Sighting& sighting) const {
  if (WasSeenInTurnOf(sighting)) return Coverage::Relation::kSameTurn;
  if (sighting.time - seen_ > turn_period_ * 3 / 2) return Coverage::Relation::kAfterGap;
  const bool lesser = !is_compact() && (IsFragment(sighting.point_count) ||
                                        sighting.box.length_m() < seen_length_m_ - kShortestLostPartM);
  return lesser ? Coverage::Relation::kLesser : Coverage::Relation::kNext;
}

void Track::Record(const Sighting& sighting) {
  lidar_ = sighting.lidar;
  turn_period_ = sighting.turn_period;
  missed_ = seen_;
  patience_ = std::min(kLongestCoast, 3 * (seen_ - born_) + 2 * turn_period_);
  seen_length_m_ = sighting.box.length_m();
  point_count_ = sighting.point_count;
  if (point_count_ >= kSparsePoints || Likeliest(sighting.kinds) != Kind::kUnknown) viewed_ = seen_;

  // The length lies along the way that a vehicle travels, and along the longer side of anything else.
  Box& box = reported_box_ = is_compact() && !sighting.is_box() ? sighting.box : box_;
  if (kind_.kind() == Kind::kVehicle && !sighting.is_box() && !sighting.is_piece)
    box = Complete(box, sighting.viewpoint.position_m);
  const Eigen::Vector2d travel = IntoAxes(box.axis, travel_mps());
  const Eigen::Vector2d lead = moving_ && is_vehicle() ? Eigen::Vector2d(travel.cwiseAbs()) : box.size_m;
  if (lead.y() > lead.x()) {
    box.axis = OutOfAxes(box.axis, Eigen::Vector2d::UnitY());
    box.size_m.reverseInPlace();
  }
  if (box.axis.dot(travel_mps()) < 0) box.axis = -box.axis;
  heading_rad_ = std::atan2(static_cast<float>(box.axis.y()), static_cast<float>(box.axis.x()));
}

void Track::NoticeAbsence(const DepthHistory& history, Instant until) {
  const Instant due = missed_ + turn_period_ * 3 / 4;
  if (until < due) return;
  const Eigen::Vector2d way_m = travel_mps() * Seconds(until - seen_);
  auto pass = history.PassOver(box_.centre_m + way_m, 0);
  if (pass && pass->time > until) pass = history.PassOver(box_.centre_m + way_m, 1);
  if (!pass || pass->time < due) return;
  missed_ = pass->time;
  if (!moving_ && is_established()) filter_.Halt(box_.centre_m);

  // The middle of a box may be empty, but that of its footprint's corners is near what was seen.
  Eigen::Vector2d middle_m = Eigen::Vector2d::Zero();
  const Outline& footprint = coverage_.all().outline;
  for (const Eigen::Vector2d& corner_m : footprint) middle_m += corner_m / footprint.size();
  const float margin_m = kAbsenceMarginM + box_.size_m.minCoeff() / 2;
  const auto look = [&](float height_m) { return history.Look(*pass, middle_m + way_m, height_m, margin_m); };
  // Of someone who walks in under the lowest beam, the last that is seen is the crown of the head.
  const bool has_ducked = (moving_ || may_be_person()) && look(top_m() - kCrownM) == Sight::kOutOfView &&
                          top_m() < pass->viewpoint.height_m;
  switch (has_ducked ? Sight::kOutOfView : look((bottom_m() + top_m()) / 2)) {
    case Sight::kFree:
      existence_ *= point_count_ < kSparsePoints ? kLeftIfSparse : kLeftIfFree;
      break;
    case Sight::kOccupied:  // Those returns are reported with another track.
      existence_ *= moving_ || may_be_person() || is_vehicle() ? kLeftIfSparse : 0;
      break;
    case Sight::kVeiled:
      // Only what was well known before, or a wisp that once passed for solid would linger.
      if (sighting_count_ >= kSightingsToWaitInSmoke || moving_) {
        patience_ = moving_ ? kLongestCoastInSmoke : kLongestWaitInSmoke;
      } else {
        existence_ *= kLeftIfFree;
      }
      break;
    case Sight::kHidden:
    case Sight::kOutOfView:
      existence_ *= kLeftIfHidden;
      break;
  }
}

void Track::ForgetMotion() {
  moving_ = false;
  motion_score_ = 0;
  sighting_count_ = 1;
  filter_ = MotionFilter(box_.centre_m, kStillSearchSigmaM,
                         is_compact() ? kCompactSpeedSigmaMps : kVehicleSpeedSigmaMps);
}

bool Track::IsAliveAt(Instant time) const {
  return existence_ >= kLeastExistence && time - seen_ <= patience_;
}

void Track::Report(Instant time, const Viewpoint& vehicle, double vehicle_heading_rad,
                   TrackReport& report) const {
  const double seconds = std::max(0.0, Seconds(time - seen_));
  const Eigen::Vector2d origin_m = vehicle.position_m - travel_mps() * seconds;
  const auto in_vehicle = [&](const Eigen::Vector2d& place_m) -> Eigen::Vector2f {
    return IntoAxes(vehicle.axis, place_m - origin_m).cast<float>();
  };

  report.id = id_;
  // A vehicle is known by its size, which it keeps, but a speck where a person stood may be anything.
  report.kind_probabilities = is_compact() ? kind_.After(time - viewed_ - turn_period_ * 3 / 2) : kinds();
  report.kind = Likeliest(report.kind_probabilities);
  report.box = {in_vehicle(reported_box_.centre_m), static_cast<float>(reported_box_.size_m.x()),
                static_cast<float>(reported_box_.size_m.y()),
                static_cast<float>(WrapAngle(heading_rad_ - vehicle_heading_rad))};
  report.bottom_m = bottom_m();
  report.top_m = top_m();
  for (const Eigen::Vector2d& corner_m : coverage_.all().outline)
    report.footprint.push_back(in_vehicle(corner_m));
  report.velocity_mps = IntoAxes(vehicle.axis, travel_mps()).cast<float>();
  report.moving = moving_;

  MotionFilter ahead = filter_;
  if (moving_ || !is_established()) ahead.Predict(seconds, agility());
  Eigen::Matrix4f turn = Eigen::Matrix4f::Zero();
  turn.topLeftCorner<2, 2>() << vehicle.axis.x(), vehicle.axis.y(), -vehicle.axis.y(), vehicle.axis.x();
  turn.bottomRightCorner<2, 2>() = turn.topLeftCorner<2, 2>();
  report.covariance = turn * ahead.covariance().cast<float>() * turn.transpose();

  report.existence = existence_;
  report.score = ScoreAt(report.box.centre_m.norm());
  report.age = std::max(time - born_, Duration{});
  report.unseen = std::max(time - seen_, Duration{});
  report.point_count = point_count_;
}

bool Track::is_compact() const { return box_.length_m() < kCompactLengthM; }

bool Track::is_vehicle() const {
  if (kind_.kind() == Kind::kPedestrian || kind_.kind() == Kind::kCyclist) return false;
  if (kinds()[static_cast<int>(Kind::kVehicle)] > kLikelyVehicle) return moving_ || !is_piece_;
  return moving_ && box_.length_m() > kShortestVehicleM;
}

bool Track::may_be_person() const {
  return kind_.kind() == Kind::kPedestrian || kind_.kind() == Kind::kCyclist ||
         (kind_.has_travelled() && is_compact() && top_m() - bottom_m() > kShortestPersonM);
}

Agility Track::agility() const {
  if (travel_mps().squaredNorm() <= kFastestWalkMps * kFastestWalkMps || is_long_mover())
    return {kAccelerationSigmaMps2};
  return {kAccelerationSigmaMps2, kCorneringSigmaMps2 / travel_mps().norm()};
}

Eigen::Vector2d Track::travel_mps() const {
  return moving_ ? filter_.velocity_mps() : Eigen::Vector2d::Zero();
}

}  // namespace lookout
