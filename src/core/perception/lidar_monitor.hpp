#pragma once

#include <cstdint>
#include <optional>

#include "core/perception/health.hpp"
#include "core/perception/recent_count.hpp"
#include "core/segmentation/segmenter.hpp"

namespace lookout {

// What one lidar can see.
struct LidarView {
  Directions observed;
  Directions obscured;
  std::array<DirectionSight, kDirectionCount> visibility{};
};

// Going by the returns that the segmenter has had since `since`.
LidarView ViewOf(const Segmenter& segmenter, Instant since);

// Where several lidars look the same way, the one that sees farthest counts.
void AddView(const LidarView& view, Health& health);

// The facts that a lidar's health is judged on.
struct LidarFacts {
  bool flowing = false;
  bool started = false;  // The first turn has come in.
  bool mount_is_wrong = false;
  std::optional<Reason> stream_fault;
  Directions expected;
  LidarView view;
  PacketCounts packets;
  RefusedSender refusal;
  HostDrops drops;
  std::uint64_t overflows = 0;
};

// Judges one lidar.
class LidarMonitor {
 public:
  LidarHealth Judge(const LidarFacts& facts, Instant now);

 private:
  RecentCount decoded_;
  RecentCount malformed_;
  RecentCount wrong_model_;
  RecentCount lost_;
  RecentCount side_;
  RecentCount dropped_;
  RecentCount overflows_;
};

// Blind only if every lidar is, and OK only if nothing at all is amiss.
void SumUp(Health& health);

}  // namespace lookout
