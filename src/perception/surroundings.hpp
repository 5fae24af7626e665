#pragma once

#include <span>
#include <vector>

#include "perception/snapshot.hpp"

namespace lookout {

// What the obstacles mean for the vehicle: its zones, and the room that it has.
class Surroundings {
 public:
  explicit Surroundings(std::span<const Zone> zones) { SetZones(zones); }

  void SetZones(std::span<const Zone> zones) { zones_.assign(zones.begin(), zones.end()); }

  void Describe(Snapshot& snapshot) const {
    snapshot.zones.clear();
    for (const Zone& zone : zones_) snapshot.zones.emplace_back().zone = zone;
  }

 private:
  boost::container::static_vector<Zone, kMaxZones> zones_;
};

}  // namespace lookout
