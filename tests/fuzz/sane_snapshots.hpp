#pragma once

#include <cmath>

#include "core/perception/observer.hpp"
#include "fuzz/target.hpp"

namespace lookout {

// Holds Perception to what subscribers rely on, whatever its input.
class SaneSnapshots : public PerceptionObserver {
 public:
  void OnSnapshot(const Snapshot& snapshot) override {
    Promise(snapshot.ego.velocity_mps.allFinite() && std::isfinite(snapshot.ego.yaw_rate_radps),
            "the vehicle's motion is finite");
    for (const TrackReport& track : snapshot.tracks) {
      Promise(track.box.centre_m.allFinite() && std::isfinite(track.top_m - track.bottom_m) &&
                  track.velocity_mps.allFinite() && track.covariance.allFinite(),
              "tracks are finite");
    }
  }
};

}  // namespace lookout
