// The part of a track that decides whether it moves. That takes both a pace, which the filter measures, and
// proof, which is counted up from the depth images.

#include <algorithm>

#include "core/tracking/motion_evidence.hpp"
#include "core/tracking/shape.hpp"
#include "core/tracking/track.hpp"

namespace lookout {
namespace {

constexpr double kStartingSpeedMps = 0.35;
constexpr double kStoppingSpeedMps = 0.25;
constexpr double kSpeedThatWouldShowMps = 1.5;
constexpr int kMovingScore = 3;
constexpr int kHighestMotionScore = 6;

// Its side seems to stand while its ends are hidden, far off or cut away, so it may save up more proof.
constexpr int kHighestScoreOfLongMover = 20;

constexpr double kMostSlip = 0.5;  // Between two velocities that may be the same, as a share of the speed.
constexpr double kGrazingGapShare = 0.3;  // Of its length. From further off, its ends are in plain view.
constexpr double kLongestMissedEndM = 0.7;
constexpr double kLongestCouplingM = 1;
constexpr double kWidestTowedM = 3;
constexpr double kMostSideStepM = 0.6;  // From a tractor's side to its trailer's.

}  // namespace

bool Track::HasPace() const {
  return filter_.velocity_mps().norm() > (moving_ ? kStoppingSpeedMps : kStartingSpeedMps);
}

bool Track::HasProof() const { return motion_score_ >= (moving_ ? 1 : kMovingScore); }

void Track::JudgeMotion(const Sighting& sighting, const DepthHistory& history) {
  if (!HasPace()) {
    motion_score_ = std::clamp(motion_score_ - 1, 0, kHighestMotionScore);
    return;
  }
  // A proven mover is tested only every other time.
  if (!is_established() || (motion_score_ >= kHighestMotionScore && sighting_count_ % 2 == 0)) return;

  switch (WeighMotion(history, sighting, filter_.velocity_mps(), sighting.time - born_)) {
    case MotionEvidence::kStrong:
      motion_score_ += kMovingScore;
      break;
    case MotionEvidence::kSome:
      motion_score_ += 1;
      break;
    case MotionEvidence::kNone:
      motion_score_ -= moving_ ? 0 : 1;
      break;
    case MotionEvidence::kStill:
      if (!IsPassingWhole(sighting, history)) motion_score_ -= 1;
      if (!moving_ && filter_.velocity_mps().norm() > kSpeedThatWouldShowMps) filter_.Halt(box_.centre_m);
      break;
  }
  motion_score_ =
      std::clamp(motion_score_, 0, is_long_mover() ? kHighestScoreOfLongMover : kHighestMotionScore);
}

// Both ends of a truck may be met at too flat an angle for proof, but they keep their distance as they go. So
// do those of the visible stretch of a wall, which however keeps up with the sensor.
bool Track::IsPassingWhole(const Sighting& sighting, const DepthHistory& history) const {
  if (!is_long_mover() || sighting.box.length_m() < length_m() - kLongestMissedEndM) return false;
  if (!box_.Holds(sighting.viewpoint.position_m, kGrazingGapShare * length_m())) return false;
  const auto then = history.PassOver(sighting.centroid_m, 2);
  if (!then) return false;
  const Eigen::Vector2d way_m = travel_mps() * Seconds(sighting.time - then->time);
  const Eigen::Vector2d sensor_way_m = sighting.viewpoint.position_m - then->viewpoint.position_m;
  return (way_m - sensor_way_m).norm() > kMostSlip * way_m.norm();
}

bool Track::MayBeTowed() const {
  return !moving_ && length_m() > kShortestVehicleM && length_m() < kLongestTruckM && HasPace();
}

void Track::KeepUpWith(const Track& vehicle, const Eigen::Vector2d& sensor_m) {
  const Eigen::Vector2d velocity_mps = vehicle.travel_mps();
  if ((filter_.velocity_mps() - velocity_mps).norm() > kMostSlip * velocity_mps.norm()) return;
  const Eigen::Vector2d ahead = velocity_mps.normalized();
  const Box own = BoxAround(box_.Corners(), ahead);
  const Box other = BoxAround(vehicle.ExpectedAt(seen_).box.Corners(), ahead);
  const Eigen::Vector2d gap_m =
      IntoAxes(ahead, own.centre_m - other.centre_m).cwiseAbs() - (own.size_m + other.size_m) / 2;
  if (gap_m.x() > kLongestCouplingM || gap_m.y() > 0 || own.size_m.y() > kWidestTowedM) return;
  // What stands behind the vehicle seems to keep up with it too, because its shadow does.
  const auto near_side_m = [&](const Box& box) {
    return std::max(0.0, std::abs(IntoAxes(ahead, box.centre_m - sensor_m).y()) - box.size_m.y() / 2);
  };
  if (near_side_m(own) > near_side_m(other) + kMostSideStepM) return;
  moving_ = true;
  motion_score_ = kHighestMotionScore;
}

}  // namespace lookout
