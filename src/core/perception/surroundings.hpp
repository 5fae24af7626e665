#pragma once

#include <span>

#include "core/map/planner_grid.hpp"
#include "core/map/world_map.hpp"
#include "core/perception/snapshot.hpp"
#include "core/zones/zone_tracks.hpp"

namespace lookout {

class LidarChannel;

// The map, and what it means for the vehicle: its zones, and the room that it has.
class Surroundings {
 public:
  Surroundings(std::span<const Zone> zones, std::size_t lidar_count, float step_m);

  void SetZones(std::span<const Zone> zones);

  // Completes a snapshot that has its health and its tracks. `lidars` are those that can be trusted.
  void Describe(const Moment& moment, std::span<const LidarChannel* const> lidars,
                const std::function<std::uint64_t()>& new_track_id, Snapshot& snapshot);

  // As of that snapshot, and in the map's frame.
  void Draw(PlannerGrid& grid) const;

  [[nodiscard]] WorldMap& map() { return map_; }

 private:
  boost::container::static_vector<Zone, kMaxZones> zones_;
  WorldMap map_;
  RememberedTracks remembered_;
  Moment moment_;
};

}  // namespace lookout
