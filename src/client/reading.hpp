#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// The newest snapshot at the time of asking. It goes stale by itself, however long it is kept.
class Reading {
 public:
  // Null if it is stale, or none has come. No tracks is an answer; this is none.
  [[nodiscard]] std::shared_ptr<const v1::Snapshot> Fresh() const;

  // Unknown also if the snapshot is stale or blind, or has no zone of that name.
  [[nodiscard]] v1::ZoneState ZoneState(std::string_view name) const;
  [[nodiscard]] bool IsClear(std::string_view zone) const { return ZoneState(zone) == v1::ZONE_STATE_CLEAR; }

  // For people: each cause with its place, its age and what would clear it, one a line. Empty if it is clear.
  [[nodiscard]] std::string WhyNotClear(std::string_view name) const;

  // True in the first fresh reading from a daemon that has started anew. Track ids and the odometry frame of
  // earlier readings no longer hold.
  [[nodiscard]] bool restarted() const { return restarted_; }

  // Stale or not: to show, never to drive by. Null before the first.
  [[nodiscard]] const std::shared_ptr<const v1::Snapshot>& last_heard() const { return snapshot_; }

  // For people, if Fresh() is null.
  [[nodiscard]] const char* why_stale() const { return why_stale_; }

 private:
  friend class Client;

  std::shared_ptr<const v1::Snapshot> snapshot_;
  std::chrono::steady_clock::time_point expiry_;
  const char* why_stale_ = "";
  bool restarted_ = false;
};

}  // namespace lookout
