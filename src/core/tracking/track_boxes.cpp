// The part of a track that follows a detector's boxes. They show the whole obstacle, so nothing is pieced
// together; but they may be false, and they tell nothing of free space.

#include <algorithm>
#include <cmath>

#include "core/tracking/shape.hpp"
#include "core/tracking/track.hpp"

namespace lookout {
namespace {

constexpr float kScoreWeight = 0.3F;
constexpr double kBoxShapeWeight = 0.4;
constexpr float kLeftIfUndetected = 0.75F;
constexpr double kSigmasThatShowMotion = 2;

// Successive boxes share their errors, so their number counts for little. A detector is less sure of what is
// far off, real or not.
constexpr std::uint32_t kMostScoredSightings = 30;
constexpr float kScorePerMetre = 0.05F;

}  // namespace

void Track::UpdateByBox(const Sighting& sighting, const MatchDoubt& doubt) {
  coverage_.Add(sighting, RelationOf(sighting), travel_mps() * Seconds(sighting.time - seen_), box_.axis);
  Confirm(1 / (1 + std::exp(-*sighting.score)));
  score_ += std::max(kScoreWeight, 1.0F / sighting_count_) * (*sighting.score - score_);
  Follow(sighting, Locate(box_, sighting), doubt);
  kind_.Add(sighting.kinds, sighting.point_count, 0);

  const double speed_sigma_mps = std::sqrt(filter_.covariance()(2, 2));
  moving_ = HasPace() && (moving_ || filter_.velocity_mps().norm() > kSigmasThatShowMotion * speed_sigma_mps);
  box_ = Blend(box_, sighting.box, std::max(kBoxShapeWeight, 1.0 / sighting_count_));
  box_.centre_m = filter_.position_m();
  Record(sighting);
}

float Track::ScoreAt(float range_m) const {
  if (lidar_ != kDetector) return 0;
  return score_ + std::log(static_cast<float>(std::min(sighting_count_, kMostScoredSightings))) +
         kScorePerMetre * range_m;
}

void Track::NoticeUndetected(Instant time) {
  if (lidar_ == kDetector && seen_ < time) existence_ *= kLeftIfUndetected;
}

}  // namespace lookout
