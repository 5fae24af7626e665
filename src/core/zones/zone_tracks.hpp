#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/zones/zone_judge.hpp"

namespace lookout {

// Names the tracks in each zone, and foresees when one will enter. No zone's state depends on it.
void RelateTracks(std::span<const TrackReport> tracks, const WorldMap& map, const Moment& moment,
                  ZoneReports& reports);

// Drops the flat tracks that one ring makes on a ramp, where the map has found only floor.
void RemoveFloorTracks(const WorldMap& map, const Moment& moment, std::vector<TrackReport>& tracks);

// Keeps the reports of tracks that the beams have lost, for as long as the map holds something in their
// place.
class RememberedTracks {
 public:
  RememberedTracks() { kept_.reserve(kMostKept); }

  // What is remembered in a zone and has no track gets one, with an id from `new_id`.
  void Update(const WorldMap& map, const Moment& moment, const ZoneReports& zones,
              const std::function<std::uint64_t()>& new_id, std::vector<TrackReport>& tracks);

 private:
  static constexpr std::size_t kMostKept = 64;

  struct Kept {
    TrackReport track;
    PlanarPose pose;
    Instant time;
  };

  std::vector<Kept> kept_;
};

}  // namespace lookout
