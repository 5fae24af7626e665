#include "apps/daemon/summary.hpp"

namespace lookout {

void Summary::Add(const Snapshot& snapshot, Instant sent) {
  time = snapshot.time;
  health = snapshot.health;
  learning = snapshot.learning;
  track_count = snapshot.tracks.size();
  zones.clear();
  for (const ZoneReport& report : snapshot.zones) zones.emplace_back(report.zone.name, report.state);

  scan_count = snapshot.scan_index;
  ++snapshot_count;
  for (std::size_t stage = 0; stage < kStageCount; ++stage) stage_totals[stage] += health.stage_times[stage];

  const Duration delay = sent - time;
  delay_total += delay;
  for (std::size_t i = 0; i < kDelayBoundsS.size(); ++i) {
    if (delay <= FromSeconds(kDelayBoundsS[i])) ++delay_counts[i];
  }
}

}  // namespace lookout
