#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "apps/tool/playback.hpp"

namespace lookout {

// Tells a person what a recording holds.
class ReplaySummary : public Playback {
 public:
  // After the run.
  [[nodiscard]] std::string Describe();

 private:
  struct Life {
    std::uint64_t id = 0;
    Kind kind = Kind::kUnknown;
    Eigen::Vector2f from_m = Eigen::Vector2f::Zero();
    Eigen::Vector2f to_m = Eigen::Vector2f::Zero();
    float speed_mps = 0;  // When it last moved.
    Duration age{};
    bool moved = false;

    [[nodiscard]] float TravelM() const { return (to_m - from_m).norm(); }
  };

  void OnResult(const Snapshot& snapshot) override;
  void Retire(const Life& life);

  std::array<std::uint64_t, 3> snapshots_by_status_{};
  std::array<std::uint64_t, kReasonCount> snapshots_by_reason_{};
  std::array<std::uint64_t, kKindCount> tracks_by_kind_{};
  std::uint64_t moved_count_ = 0;

  struct Seen {
    Life life;
    std::uint64_t sequence = 0;
  };
  std::unordered_map<std::uint64_t, Seen> alive_;
  std::vector<Life> farthest_;  // The few that travelled furthest, in that order.
};

}  // namespace lookout
