#include "core/perception/surroundings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/zones/direction_vectors.hpp"
#include "core/zones/free_range.hpp"

namespace lookout {

void Surroundings::SetZones(std::span<const Zone> zones) {
  const Eigen::AlignedBox2f before = judge_.bounds();
  judge_.SetZones(zones);
  if (!before.contains(judge_.bounds())) returns_.StartAnew();
}

void Surroundings::Add(const Sweep& sweep, std::span<const Drop> drops) {
  returns_.Add(sweep, judge_.bounds());
  clusters_.Add(sweep);
  hidden_.Add(sweep);
  drops_.Add(sweep, drops);
}

void Surroundings::Describe(Moment moment, Snapshot& snapshot) {
  constexpr double kCreepMps = 0.03;
  if (moment.twist.norm() > kCreepMps) last_driven_ = moment.time;
  moment.last_driven = last_driven_;
  blind_memory_.Update(moment, snapshot.tracks);
  hidden_.Recall(moment, snapshot.tracks);
  drops_.Recall(moment);
  judge_.Judge(moment, {snapshot.tracks, &returns_, hidden_.all(), &drops_, blind_memory_.LowestRoamer()},
               snapshot.zones);
  DescribeFreeSpace(moment, snapshot);
}

void Surroundings::DescribeFreeSpace(const Moment& moment, Snapshot& snapshot) {
  constexpr float kNone = std::numeric_limits<float>::infinity();
  RangeByDirection to_drop_m;
  to_drop_m.fill(kNone);
  for (const Ledge& ledge : drops_.ledges()) ShortenTo(ledge, to_drop_m);

  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    DirectionSight& sight = snapshot.health.visibility[i];
    sight.nearest_m = sight.range_m;
    // A lidar that sits behind the origin sees that much less far ahead of it.
    float set_back_m = 0;
    for (const LidarSight& lidar : moment.sights) {
      sight.nearest_m = std::min(sight.nearest_m, lidar.BlindRange(i));
      set_back_m = std::max(set_back_m, -lidar.position_m().dot(MiddleOf(i)));
    }
    snapshot.free_range_m[i] = std::clamp(sight.range_m - set_back_m, 0.0F, to_drop_m[i]);
    snapshot.drop_range_m[i] = std::isinf(to_drop_m[i]) ? 0 : std::max(to_drop_m[i], 0.01F);
  }
  for (const Ledge& way : drops_.doubts()) {
    snapshot.free_range_m[DirectionOf(std::atan2(way[1].y(), way[1].x()))] = 0;
  }
  const auto shorten = [&](const Footprint& footprint) {
    ShortenTo(CornersOf(footprint), snapshot.free_range_m);
  };
  clusters_.ForEach(moment, shorten);
  for (const HiddenReturns::Hidden& hidden : hidden_.all()) {
    const Eigen::Vector2f aside_m =
        Eigen::Vector2f(-hidden.place_m.y(), hidden.place_m.x()).normalized() * HiddenReturns::kColumnM;
    shorten({hidden.place_m - aside_m, hidden.place_m + aside_m});
  }
  for (const TrackReport& track : snapshot.tracks) {
    if (HasLeftItsReturns(moment, track) || !clusters_.IsWholeAt(moment.time)) shorten(track.footprint);
  }
}

}  // namespace lookout
