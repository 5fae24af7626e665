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
  Surroundings(std::span<const Zone> zones, std::size_t lidar_count, float step_m, bool starts_clear);

  void SetZones(std::span<const Zone> zones) { zones_.assign(zones.begin(), zones.end()); }

  // Somebody has looked. It lapses unless rays come before another could have got in.
  void Confirm(Instant time) { confirmed_ = time; }

  // It takes the place of a clear start. Throws InputError.
  void Restore(std::span<const std::byte> saved_map);

  [[nodiscard]] bool IsReviewDue(Instant now) const { return map_.IsReviewDue() || IsVouchDue(now); }
  void Review(Instant now);

  // Completes a snapshot that has its health and its tracks. `lidars` are those that can be trusted.
  void Describe(const Moment& moment, std::span<const LidarChannel* const> lidars,
                const std::function<std::uint64_t()>& new_track_id, Snapshot& snapshot);

  // As of that snapshot, and in the map's frame.
  void Draw(PlannerGrid& grid) const;

  [[nodiscard]] WorldMap& map() { return map_; }

 private:
  [[nodiscard]] bool IsVouchDue(Instant now) const {
    return (starts_clear_ || confirmed_) && map_.IsCurrent(now);
  }
  [[nodiscard]] float DistanceBeyondZones(const Eigen::Vector2f& place_m) const;

  boost::container::static_vector<Zone, kMaxZones> zones_;
  WorldMap map_;
  RememberedTracks remembered_;
  Moment moment_;
  bool starts_clear_;
  std::optional<Instant> confirmed_;
};

}  // namespace lookout
