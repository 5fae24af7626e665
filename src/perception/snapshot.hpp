#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/time.hpp"
#include "geometry/pose.hpp"
#include "perception/health.hpp"
#include "tracking/track_report.hpp"

namespace lookout {

// All that Lookout knows at one instant.
struct Snapshot {
  std::uint64_t sequence = 0;
  std::uint64_t scan_index = 0;
  Instant time;
  Duration valid_for{};
  std::optional<Instant> received;  // The arrival of the newest packet that it includes.
  Health health;
  EgoState ego;
  std::vector<TrackReport> tracks;
};

}  // namespace lookout
