#pragma once

#include <span>

#include "core/perception/snapshot.hpp"
#include "core/zones/blind_memory.hpp"
#include "core/zones/drop_memory.hpp"
#include "core/zones/hidden_returns.hpp"
#include "core/zones/near_returns.hpp"
#include "core/zones/recent_clusters.hpp"
#include "core/zones/zone_judge.hpp"

namespace lookout {

// What the obstacles mean for the vehicle: its zones, and the room that it has.
class Surroundings {
 public:
  explicit Surroundings(std::span<const Zone> zones) { judge_.SetZones(zones); }

  // No zone is clear until the beams have been round again.
  void SetZones(std::span<const Zone> zones);

  void Add(const Sweep& sweep, std::span<const Drop> drops);

  // Completes a snapshot that has its health and its tracks.
  void Describe(Moment moment, Snapshot& snapshot);

 private:
  void DescribeFreeSpace(const Moment& moment, Snapshot& snapshot);

  NearReturns returns_;
  RecentClusters clusters_;
  HiddenReturns hidden_;
  DropMemory drops_;
  BlindMemory blind_memory_;
  ZoneJudge judge_;
  Instant last_driven_ = Instant::min();
};

}  // namespace lookout
