#pragma once

#include <cstddef>
#include <cstdint>

#include "core/perception/snapshot.hpp"

namespace lookout {

// What the metrics tell: the last snapshot without its tracks, and totals of all that were sent.
struct Summary {
  Instant time;
  Health health;
  LearningStatus learning;
  std::size_t track_count = 0;
  boost::container::static_vector<std::pair<ZoneName, ZoneState>, kMaxZones> zones;

  std::uint64_t scan_count = 0;
  std::uint64_t snapshot_count = 0;
  StageTimes stage_totals{};

  // Of the time from a snapshot's instant until it was sent. Each bound counts all that are no later.
  static constexpr std::array kDelayBoundsS{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1};
  std::array<std::uint64_t, kDelayBoundsS.size()> delay_counts{};
  Duration delay_total{};

  // Allocates nothing.
  void Add(const Snapshot& snapshot, Instant sent);
};

}  // namespace lookout
