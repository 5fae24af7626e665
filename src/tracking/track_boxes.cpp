// The part of a track that follows a detector's boxes. They show the whole obstacle, so nothing is pieced
// together; but they may be false, and they tell nothing of free space.

#include <algorithm>
#include <cmath>

#include "tracking/shape.hpp"
#include "tracking/track.hpp"

namespace lookout {
namespace {

constexpr float kScoreWeight = 0.3F;
constexpr double kBoxShapeWeight = 0.4;
constexpr float kLeftIfUndetected = 0.75F;
constexpr double kSigmasThatShowMotion = 2;

}  // namespace

void Track::UpdateByBox(const Sighting& sighting, const MatchDoubt& doubt) {
  coverage_.Add(sighting, RelationOf(sighting), travel_mps() * Seconds(sighting.time - seen_), box_.axis);
  Confirm();
  score_ += std::max(kScoreWeight, 1.0F / sighting_count_) * (*sighting.score - score_);
  Follow(sighting, doubt);
  kind_.Add(sighting.kinds, sighting.point_count, 0);

  const double speed_sigma_mps = std::sqrt(filter_.covariance()(2, 2));
  moving_ = HasPace() && (moving_ || filter_.velocity_mps().norm() > kSigmasThatShowMotion * speed_sigma_mps);
  box_ = Blend(box_, sighting.box, std::max(kBoxShapeWeight, 1.0 / sighting_count_));
  box_.centre_m = filter_.position_m();
  Record(sighting);
}

void Track::NoticeUndetected(Instant time) {
  if (lidar_ == kDetector && seen_ < time) existence_ *= kLeftIfUndetected;
}

}  // namespace lookout
