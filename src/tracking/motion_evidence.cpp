#include "tracking/motion_evidence.hpp"

#include <algorithm>
#include <cmath>

#include "tracking/sampling.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMotionSamples = 20;

// A return is as good as the lidar's noise, and as the odometry over the way that the sensor has come.
constexpr float kReturnNoiseM = 0.08F;
constexpr float kOdometryNoiseM = 0.1F;

// Lower returns are ground from one place and obstacle from the next.
constexpr float kGroundDoubtM = 0.3F;

// Far enough back for it to have cleared a good part of itself, and no further, lest another stood there.
std::size_t TurnsToLookBack(const Sighting& sighting, double speed_mps, Duration followed_for) {
  const double way_m = std::max(0.6, 0.4 * sighting.box.length_m());
  const double seconds = std::min(way_m / speed_mps, Seconds(followed_for));
  return std::clamp<std::size_t>(std::lround(seconds / Seconds(sighting.turn_period)), 2,
                                 DepthHistory::kTurns - 1);
}

struct MotionTally {
  int samples = 0;
  int stayed = 0;  // Their place was occupied then.
  int traced = 0;  // Something was then where the velocity says that they were.
  int proven = 0;  // Their place was free then, or the one that they came from is now.

  [[nodiscard]] MotionEvidence Verdict(bool sensor_moved) const {
    if (proven >= 2 && 8 * proven >= samples && 2 * traced >= samples) {
      const bool strong = sensor_moved ? proven >= 8 : proven >= 3;
      return strong ? MotionEvidence::kStrong : MotionEvidence::kSome;
    }
    return 2 * stayed > samples && 8 * proven < samples ? MotionEvidence::kStill : MotionEvidence::kNone;
  }
};

}  // namespace

MotionEvidence WeighMotion(const DepthHistory& history, const Sighting& sighting,
                           const Eigen::Vector2d& velocity_mps, Duration followed_for) {
  const std::size_t turns = TurnsToLookBack(sighting, velocity_mps.norm(), followed_for);
  const auto then = history.PassOver(sighting.centroid_m, turns);
  // The latest turn lacks the clusters that the beam has not left yet.
  const auto lately = history.PassOver(sighting.centroid_m, 1);
  if (!then || !lately) return MotionEvidence::kNone;

  const Viewpoint& now = sighting.viewpoint;
  const bool sensor_moved = (now.position_m - then->viewpoint.position_m).norm() > kReturnNoiseM;
  const float margin_m = kReturnNoiseM + (sensor_moved ? kOdometryNoiseM : 0);
  const Eigen::Vector2d way_m = velocity_mps * Seconds(sighting.time - then->time);
  const float way_doubt_m = margin_m + 0.2 * way_m.norm();

  MotionTally tally;
  VisitSample(sighting.points, StrideFor(sighting.points, kMotionSamples), [&](const Point& point) {
    const float height_m = point.z_m + now.height_m;
    if (sensor_moved && height_m < sighting.ground_m + kGroundDoubtM) return;
    const Eigen::Vector2d place_m = now.ToOdometry(point.x_m, point.y_m);
    const Sight before = history.Look(*then, place_m, height_m, margin_m);
    const auto origin_m = history.ReturnNear(*then, place_m - way_m, height_m, way_doubt_m);

    ++tally.samples;
    tally.stayed += before == Sight::kOccupied;
    tally.traced +=
        origin_m || history.Look(*then, place_m - way_m, height_m, way_doubt_m) == Sight::kOccupied;
    tally.proven += before == Sight::kFree ||
                    (origin_m && history.Look(*lately, *origin_m, height_m, margin_m) == Sight::kFree);
  });
  return tally.Verdict(sensor_moved);
}

}  // namespace lookout
