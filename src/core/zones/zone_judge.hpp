#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/map/world_map.hpp"
#include "core/tracking/track_report.hpp"
#include "core/zones/moment.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

using ZoneReports = boost::container::static_vector<ZoneReport, kMaxZones>;

// Gives each zone its state and its causes, from the map alone. `reports` holds those of the snapshot before,
// from which causes take their age.
void JudgeZones(std::span<const Zone> zones, const WorldMap& map, const Moment& moment, ZoneReports& reports);

// Whether nothing that reaches `height_m` can be hiding in a cell.
bool IsKnownFree(const WorldMap& map, const Eigen::Vector2i& index, float height_m, Instant now);

}  // namespace lookout
