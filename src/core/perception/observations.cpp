#include "core/perception/observations.hpp"

#include <algorithm>

#include "core/classification/classifier.hpp"
#include "core/learning/shape_groups.hpp"

namespace lookout {

bool IsFitToLearnFrom(const Health& health) {
  // A robot that stands by a wall or a window may lack some directions for good, and sees the rest as well as
  // ever.
  const auto sees_truly = [](const LidarHealth& lidar) {
    Reasons gaps;
    gaps.Add(Reason::kDirectionsMissing);
    return lidar.status == Status::kOk || (lidar.status == Status::kDegraded && lidar.reasons == gaps);
  };
  return health.status != Status::kBlind && !health.reasons.Has(Reason::kCapacity) &&
         std::ranges::all_of(health.lidars, sees_truly) &&
         std::ranges::all_of(health.visibility,
                             [](const DirectionSight& sight) { return sight.density == 0; });
}

bool IsDueAnObservation(const CleanMatch& match) {
  constexpr Duration kUsualTurn = std::chrono::milliseconds(100);
  constexpr std::uint64_t kTurnsOfTraveller = 3;
  constexpr std::uint64_t kTurnsOfFixture = 10;
  const auto turn = static_cast<std::uint64_t>(match.cluster->time.time_since_epoch() / kUsualTurn);
  return (turn + match.track) % (match.has_travelled ? kTurnsOfTraveller : kTurnsOfFixture) == 0 &&
         MayHaveKind(*match.cluster);
}

Observation ObservationOf(const CleanMatch& match, const Tracker& tracker, std::uint32_t reset_count) {
  const Cluster& cluster = *match.cluster;
  const auto speed_mps = static_cast<float>(match.travel_mps.norm());
  return {.track = match.track,
          .time = cluster.time,
          .features = Describe(cluster, ShapeGroupSet()),
          .position_m = match.position_m,
          .reset_count = reset_count,
          .speed_mps = speed_mps,
          .has_travelled = match.has_travelled,
          .has_company = speed_mps > 0 && tracker.HasCompany(match)};
}

}  // namespace lookout
