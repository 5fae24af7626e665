#include "tracking/motion_evidence.hpp"

#include <algorithm>
#include <cmath>

#include "tracking/sampling.hpp"

namespace lookout {
namespace {

constexpr std::size_t kGlanceSamples = 7;
constexpr std::size_t kMotionSamples = 24;
constexpr std::size_t kFewestTurnsBack = 2;
constexpr int kStrongProof = 4;  // Samples; twice as many if the sensor has moved.
constexpr double kShortestEndM = 0.5;
constexpr double kMostOversampling = 8;

// A return is as good as the lidar's noise, and as the odometry over the way that the sensor has come.
constexpr float kReturnNoiseM = 0.08F;
constexpr float kOdometryNoiseM = 0.1F;

// Lower returns are ground from one place and obstacle from the next.
constexpr float kGroundDoubtM = 0.3F;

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

  // The side of a long thing looks the same as it slides by, so only the ends are sampled.
  const Box body = BoxAround(sighting.outline, way_m.normalized());
  const double end_m = std::max(way_m.norm(), kShortestEndM);
  const double middle_reach_m = body.size_m.x() / 2 - end_m;
  const double oversampling = std::clamp(body.size_m.x() / (2 * end_m), 1.0, kMostOversampling);

  const auto tally_up = [&](std::size_t samples) {
    MotionTally tally;
    VisitSample(sighting.points, StrideFor(sighting.points, samples * oversampling), [&](const Point& point) {
      const float height_m = point.z_m + now.height_m;
      if (sensor_moved && height_m < sighting.ground_m + kGroundDoubtM) return;
      const Eigen::Vector2d place_m = now.ToOdometry(point.x_m, point.y_m);
      if (std::abs(body.axis.dot(place_m - body.centre_m)) < middle_reach_m) return;
      const Sight before = history.Look(*then, place_m, height_m, margin_m);
      const auto origin_m = history.ReturnNear(*then, place_m - way_m, height_m, way_doubt_m);
      const bool traced =
          origin_m || history.Look(*then, place_m - way_m, height_m, way_doubt_m) == Sight::kOccupied;
      const bool vacated = origin_m && history.Look(*lately, *origin_m, height_m, margin_m) == Sight::kFree;

      ++tally.samples;
      tally.stayed += before == Sight::kOccupied;
      tally.traced += traced;
      tally.proven += vacated || (traced && before == Sight::kFree);
    });
    return tally;
  };

  // Nearly everything stands still, and a glance shows it.
  const MotionTally glance = tally_up(kGlanceSamples);
  const bool enough = (glance.proven == 0 && glance.samples > 2 && glance.traced <= glance.stayed + 1) ||
                      sighting.points.size() <= kGlanceSamples;
  const MotionEvidence verdict = (enough ? glance : tally_up(kMotionSamples)).Verdict(sensor_moved);
  // Over a way that noise could nearly explain, one test is not enough.
  return way_m.norm() < 2 * margin_m ? std::min(verdict, MotionEvidence::kSome) : verdict;
}

}  // namespace lookout
