#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// A snapshot for people to read, in lines of up to 80 columns: its health and zones, and then up to
// `max_tracks` tracks. Those that have a kind or move come first, and within each group the nearest.
std::vector<std::string> SnapshotTable(const v1::Snapshot& snapshot, std::size_t max_tracks);

// As in "DEGRADED (packet loss, overload)".
std::string HealthInWords(const v1::Health& health);

}  // namespace lookout
