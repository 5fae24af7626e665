#pragma once

#include <gmock/gmock.h>

#include "faults/rig/live_rig.hpp"

namespace lookout {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

inline const Reel& TheYard() {
  static const Reel reel = Reel::Yard();
  return reel;
}

// A daemon that tracks in the yard, and must end well.
class FaultCase : public LiveRig {
 public:
  explicit FaultCase(const RigOptions& options = {}) : LiveRig(options) {
    sensor.emplace(TheYard(), lidar_address);
    Await("the first OK",
          [](const v1::Snapshot& snapshot) { return snapshot.health().status() == v1::STATUS_OK; });
  }
  ~FaultCase() { EXPECT_NO_THROW(Stop()); }
};

inline const v1::LidarHealth& LidarOf(const v1::Snapshot& snapshot) { return snapshot.health().lidars(0); }

inline std::uint64_t DroppedOnTheHost(const v1::Snapshot& snapshot) {
  return LidarOf(snapshot).packets_dropped_by_queue() + LidarOf(snapshot).packets_dropped_by_socket();
}

}  // namespace lookout
