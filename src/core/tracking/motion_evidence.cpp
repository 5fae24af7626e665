#include "core/tracking/motion_evidence.hpp"

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <cmath>

#include "core/tracking/sampling.hpp"

namespace lookout {
namespace {

constexpr std::size_t kGlanceSamples = 7;
constexpr std::size_t kMotionSamples = 24;
constexpr std::size_t kFewestTurnsBack = 2;
constexpr int kStrongProof = 4;  // Samples; twice as many if the sensor has moved.
constexpr double kShortestEndM = 0.5;
constexpr std::size_t kSearchedForEnds = 256;  // Points.

// A return is as good as the lidar's noise, and as the odometry over the way that the sensor has come.
constexpr float kReturnNoiseM = 0.08F;
constexpr float kOdometryNoiseM = 0.1F;

// Lower returns are ground from one place and obstacle from the next.
constexpr float kGroundDoubtM = 0.3F;

constexpr float kBelowWindowsM = 0.6F;

// Far enough back for it to have cleared a good part of itself, and no further, lest another stood there.
std::size_t TurnsToLookBack(const Sighting& sighting, double speed_mps, Duration followed_for) {
  const double way_m = std::max(0.6, 0.4 * sighting.box.length_m());
  const double seconds = std::min(way_m / speed_mps, Seconds(followed_for));
  return std::clamp<std::size_t>(std::lround(seconds / Seconds(sighting.turn_period)), kFewestTurnsBack,
                                 DepthHistory::kTurns - 1);
}

// On a wall that is seen edge-on each firing stands alone, and slides along it as the firings drift.
bool MayBeGrazingFiring(const Sighting& sighting, const Eigen::Vector2d& velocity_mps) {
  constexpr double kThinnestMoverM = 0.1;
  const Eigen::Vector2d ahead = (sighting.centroid_m - sighting.viewpoint.position_m).normalized();
  const Eigen::Vector2d speeds_mps = IntoAxes(ahead, velocity_mps).cwiseAbs();
  return speeds_mps.x() > 2 * speeds_mps.y() &&
         BoxAround(sighting.outline, ahead).size_m.y() < kThinnestMoverM;
}

// Likewise a single ring slides over a bank or a flower bed as the sensor moves.
bool MayBeSlidingRing(const Sighting& sighting) {
  constexpr float kFlatM = 0.15F;
  return sighting.top_m - sighting.bottom_m < kFlatM &&
         sighting.top_m < sighting.ground_m + 2 * kGroundDoubtM;
}

using EndPoints = boost::container::static_vector<Point, 2 * kSearchedForEnds>;

// The side of a long thing looks the same as it slides by, so only its two ends can show that it moves. They
// are kept apart because the nearer has most of the points, and may be a mere cut.
std::array<EndPoints, 2> FindEnds(const Sighting& sighting, const Box& body, double middle_reach_m) {
  std::array<EndPoints, 2> ends;
  if (middle_reach_m <= 0) return ends;
  const Viewpoint& view = sighting.viewpoint;
  const Eigen::Vector2f axis = IntoAxes(view.axis, body.axis).cast<float>();
  const auto centre_m = static_cast<float>(body.axis.dot(body.centre_m - view.position_m));
  VisitSample(sighting.points, StrideFor(sighting.points, kSearchedForEnds), [&](const Point& point) {
    const float along_m = axis.x() * point.x_m + axis.y() * point.y_m - centre_m;
    if (std::abs(along_m) >= middle_reach_m) ends[along_m > 0 ? 1 : 0].push_back(point);
  });
  return ends;
}

// A beam that is lost on a vehicle's windows looks free, and the edge of their shadow like the end of
// something long. Then the body below them hides the foot of the place.
bool IsVacated(const DepthHistory& history, const DepthHistory::Pass& pass,
               const std::optional<Eigen::Vector2d>& place_m, float height_m, float margin_m, float ground_m,
               bool may_be_shadow) {
  if (!place_m || history.Look(pass, *place_m, height_m, margin_m) != Sight::kFree) return false;
  const float foot_m = std::min(height_m, ground_m + kBelowWindowsM);
  return !may_be_shadow || history.Look(pass, *place_m, foot_m, margin_m) != Sight::kHidden;
}

struct MotionTally {
  int samples = 0;
  int stayed = 0;  // Their place was occupied then.
  int traced = 0;  // Something was then where the velocity says that they were.
  int proven = 0;  // Traced, and their place was free then or the one that they came from is now.

  [[nodiscard]] MotionEvidence Verdict(bool sensor_moved) const {
    // Motion must account for more of it than standing still does, or it has merely changed.
    const bool explained = 3 * traced >= samples && traced + proven / 2 >= stayed;
    if (explained && proven >= 2 && 8 * proven >= samples) {
      const bool strong = proven >= (sensor_moved ? 2 : 1) * kStrongProof;
      return strong ? MotionEvidence::kStrong : MotionEvidence::kSome;
    }
    return 2 * stayed > samples ? MotionEvidence::kStill : MotionEvidence::kNone;
  }
};

}  // namespace

MotionEvidence WeighMotion(const DepthHistory& history, const Sighting& sighting,
                           const Eigen::Vector2d& velocity_mps, Duration followed_for) {
  std::size_t turns = TurnsToLookBack(sighting, velocity_mps.norm(), followed_for);
  auto then = history.PassOver(sighting.centroid_m, turns);
  // The history may be younger than the track.
  while (!then && turns > kFewestTurnsBack) then = history.PassOver(sighting.centroid_m, --turns);
  // The latest turn lacks the clusters that the beam has not left yet.
  const auto lately = history.PassOver(sighting.centroid_m, 1);
  if (!then || !lately || MayBeGrazingFiring(sighting, velocity_mps)) return MotionEvidence::kNone;

  const Viewpoint& now = sighting.viewpoint;
  const bool sensor_moved = (now.position_m - then->viewpoint.position_m).norm() > kReturnNoiseM;
  if (sensor_moved && MayBeSlidingRing(sighting)) return MotionEvidence::kNone;
  const float margin_m = kReturnNoiseM + std::max(sensor_moved ? kOdometryNoiseM : 0, sighting.pose_doubt_m);
  const Eigen::Vector2d way_m = velocity_mps * Seconds(sighting.time - then->time);
  const float way_doubt_m = margin_m + 0.2 * way_m.norm();

  const Box body = BoxAround(sighting.outline, way_m.normalized());
  const double middle_reach_m = body.size_m.x() / 2 - std::max(way_m.norm(), kShortestEndM);
  const auto ends = FindEnds(sighting, body, middle_reach_m);

  const auto tally_up = [&](std::size_t samples) {
    MotionTally tally;
    const auto test = [&](const Point& point) {
      const float height_m = point.z_m + now.height_m;
      if (sensor_moved && height_m < sighting.ground_m + kGroundDoubtM) return;
      const Eigen::Vector2d place_m = now.ToOdometry(point.x_m, point.y_m);
      const Sight before = history.Look(*then, place_m, height_m, margin_m);
      const auto origin_m = history.ReturnNear(*then, place_m - way_m, height_m, way_doubt_m);
      const bool traced =
          origin_m || history.Look(*then, place_m - way_m, height_m, way_doubt_m) == Sight::kOccupied;
      const bool may_be_shadow = middle_reach_m > 0 && before != Sight::kFree;
      const bool vacated =
          IsVacated(history, *lately, origin_m, height_m, margin_m, sighting.ground_m, may_be_shadow);

      ++tally.samples;
      tally.stayed += before == Sight::kOccupied;
      tally.traced += traced;
      tally.proven += vacated || (traced && before == Sight::kFree);
    };
    if (middle_reach_m <= 0) VisitSample(sighting.points, StrideFor(sighting.points, samples), test);
    for (const EndPoints& end : ends) {
      const std::span points(end.data(), end.size());
      VisitSample(points, StrideFor(points, (samples + 1) / 2), test);
    }
    return tally;
  };

  // Nearly everything stands still, and a glance shows it.
  const MotionTally glance = tally_up(kGlanceSamples);
  const bool enough = (glance.proven == 0 && glance.samples > 2 && glance.traced <= glance.stayed + 1) ||
                      sighting.points.size() <= kGlanceSamples;
  const MotionEvidence verdict = (enough ? glance : tally_up(kMotionSamples)).Verdict(sensor_moved);
  // One end alone may be a cut, behind which the side slides on.
  if (verdict == MotionEvidence::kStill && sighting.is_piece && ends[0].empty() != ends[1].empty())
    return MotionEvidence::kNone;
  // Over a way that noise could nearly explain, one test is not enough.
  return way_m.norm() < 2 * margin_m ? std::min(verdict, MotionEvidence::kSome) : verdict;
}

}  // namespace lookout
