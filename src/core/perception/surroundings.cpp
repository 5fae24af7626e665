#include "core/perception/surroundings.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/overlap.hpp"
#include "core/map/clearance.hpp"
#include "core/perception/lidar_channel.hpp"
#include "core/zones/direction_vectors.hpp"
#include "core/zones/free_range.hpp"

namespace lookout {
namespace {

Eigen::AlignedBox2f AreaOf(std::span<const Zone> zones) {
  Eigen::AlignedBox2f area_m;
  for (const Zone& zone : zones) area_m.extend(BoundsOf(CornersOf(zone.corners)));
  return area_m;
}

}  // namespace

Surroundings::Surroundings(std::span<const Zone> zones, std::size_t lidar_count, float step_m,
                           bool starts_clear)
    : zones_(zones.begin(), zones.end()),
      map_(lidar_count, AreaOf(zones), step_m),
      starts_clear_(starts_clear) {}

void Surroundings::Restore(std::span<const std::byte> saved_map) {
  map_.Restore(saved_map);
  starts_clear_ = false;
}

// What does not hold the vehicle up was not asked about, and may well be a dock's edge beside it.
float Surroundings::DistanceBeyondZones(const Eigen::Vector2f& place_m) const {
  constexpr float kBesideZonesM = 0.3F;
  float distance_m = zones_.empty() ? 0 : INFINITY;
  for (const Zone& zone : zones_) {
    const Corners corners = CornersOf(zone.corners);
    distance_m = std::min(distance_m, Contains(corners, place_m) ? 0 : DistanceToSides(corners, place_m));
  }
  return distance_m - kBesideZonesM;
}

void Surroundings::Review(Instant now) {
  map_.SetWatched(AreaOf({zones_.data(), zones_.size()}));
  if (IsVouchDue(now)) {
    if (std::exchange(starts_clear_, false)) map_.Vouch();
    if (confirmed_ && now - *confirmed_ <= std::chrono::milliseconds(kLongestBlindnessMs))
      map_.Confirm([this](const Eigen::Vector2f& place_m) { return DistanceBeyondZones(place_m); });
    confirmed_.reset();
  }
  if (map_.IsReviewDue()) map_.Review();
}

void Surroundings::Describe(const Moment& moment, std::span<const LidarChannel* const> lidars,
                            const std::function<std::uint64_t()>& new_track_id, Snapshot& snapshot) {
  moment_ = moment;
  JudgeZones({zones_.data(), zones_.size()}, map_, moment, snapshot.zones);
  RemoveFloorTracks(map_, moment, snapshot.tracks);
  remembered_.Update(map_, moment, snapshot.zones, new_track_id, snapshot.tracks);
  RelateTracks(snapshot.tracks, map_, moment, snapshot.zones);

  const FreeRanges free = FreeRangesOf(map_, moment);
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    DirectionSight& sight = snapshot.health.visibility[i];
    sight.nearest_m = sight.range_m;
    // A lidar that sits behind the origin sees that much less far ahead of it.
    float set_back_m = 0;
    for (const LidarChannel* const lidar : lidars) {
      sight.nearest_m = std::min(sight.nearest_m, lidar->BlindRange(i));
      set_back_m = std::max(set_back_m, -lidar->mount().position_m.head<2>().dot(MiddleOf(i)));
    }
    snapshot.free_range_m[i] =
        moment.sees ? std::clamp(sight.range_m - set_back_m, 0.0F, free.to_hazard_m[i]) : 0;
    snapshot.drop_range_m[i] = std::isinf(free.to_drop_m[i]) ? 0 : free.to_drop_m[i];
  }
}

void Surroundings::Draw(PlannerGrid& grid) const { DrawGrid(map_, moment_, grid); }

}  // namespace lookout
