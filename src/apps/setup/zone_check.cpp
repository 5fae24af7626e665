#include "apps/setup/zone_check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/zones/reach.hpp"
#include "core/zones/zone_probes.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

// Of the lidars whose beams are known.
std::vector<Reach> ReachesOf(const Config& config, const Survey* survey) {
  std::vector<Reach> reaches;
  for (std::size_t i = 0; i < config.perception.lidars.size(); ++i) {
    const LidarOptions& lidar = config.perception.lidars[i];
    if (survey != nullptr && !survey->lidars()[i].turns.empty()) {
      reaches.emplace_back(lidar.segmenter, lidar.field_of_view, survey->lidars()[i].beams);
    } else if (const auto beams = StockBeams(lidar.decoder.model)) {
      reaches.emplace_back(lidar.segmenter, lidar.field_of_view, *beams);
    }
  }
  return reaches;
}

bool CanSee(const Reach& reach, const Zone& zone, const Eigen::Vector2f& place_m, float floor_m) {
  const Eigen::Vector2f way_m = place_m - reach.position_m().head<2>();
  return reach.IsOverBody(way_m) ||
         (reach.watched()[DirectionOf(std::atan2(way_m.y(), way_m.x()))] &&
          reach.BeamBetween(way_m, floor_m - reach.position_m().z(), zone.bottom_m, zone.top_to_see_m()));
}

}  // namespace

void CheckZones(const Config& config, const Survey* survey, std::optional<float> floor_m,
                Findings& findings) {
  if (config.perception.zones.empty()) return;
  findings.About("zones");
  const std::vector<Reach> reaches = ReachesOf(config, survey);
  if (!floor_m || reaches.size() < config.perception.lidars.size())
    return findings.Note(
        "To judge them against the blind cone, listen to the lidars, or give each its 'model' and "
        "'mount.z_m'.");

  std::vector<Eigen::Vector2f> probes;
  for (const Zone& zone : config.perception.zones) {
    LayOutProbes(zone, probes);
    Eigen::AlignedBox2f unseen;
    for (const Eigen::Vector2f& place_m : probes) {
      if (std::ranges::none_of(reaches,
                               [&](const Reach& reach) { return CanSee(reach, zone, place_m, *floor_m); }))
        unseen.extend(place_m);
    }
    if (unseen.isEmpty()) {
      findings.Fine(fmt::format("All of '{}' can be seen.", zone.name.c_str()));
      continue;
    }
    findings.Note(fmt::format(
        "'{}' is not seen whole from a standstill. Within x {:.1f} to {:.1f} and y {:.1f} to {:.1f} m "
        "it lies in the blind cone, or between or beyond the beams, where something {:.1f} m tall "
        "could hide. That part is unknown until it is seen by driving, or vouched for by `lookout "
        "confirm` or vehicle.starts_clear. To do without, move the zone, mount a lidar lower, or add one.",
        zone.name.c_str(), unseen.min().x(), unseen.max().x(), unseen.min().y(), unseen.max().y(),
        zone.top_to_see_m() - zone.bottom_m));
  }
}

}  // namespace lookout
