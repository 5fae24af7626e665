#pragma once

#include <span>
#include <vector>

#include "core/zones/zone_judge.hpp"

namespace lookout {

// Names the tracks in each zone, and foresees when one will enter. No zone's state depends on it.
void RelateTracks(std::span<const TrackReport> tracks, const WorldMap& map, const Moment& moment,
                  ZoneReports& reports);

// Keeps the reports of tracks that the beams have lost, for as long as the map holds something in their
// place.
class RememberedTracks {
 public:
  RememberedTracks() { kept_.reserve(kMostKept); }

  void Update(const WorldMap& map, const Moment& moment, std::vector<TrackReport>& tracks);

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
