#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/rays/ray_batch.hpp"

namespace lookout {

// Notices a lidar that sends an earlier turn again under fresh stamps. Range noise never lets a real packet
// recur, so a few of the last turns' packets are kept as samples, and one that recurs is proof.
class RepeatWatch {
 public:
  // `packet` has a stamp.
  void Add(const RayBatch& packet);

  // It ends a turn and a half after the last repeat.
  [[nodiscard]] bool is_frozen() const { return is_frozen_; }

 private:
  static constexpr int kSamplesPerTurn = 4;
  static constexpr std::size_t kSampleCount = 16;

  struct Sample {
    std::uint64_t digest = 0;
    Duration stamp{};
  };

  [[nodiscard]] bool Recurs(const RayBatch& packet, std::uint32_t key) const;
  bool TakeSample(const RayBatch& packet, std::uint32_t key);

  std::array<std::uint32_t, kSampleCount>
      keys_{};  // Of the samples, and apart so that all are compared at once.
  std::array<Sample, kSampleCount> samples_{};
  std::size_t oldest_ = 0;
  Instant sample_due_ = Instant::min();
  Instant frozen_until_ = Instant::min();
  bool is_frozen_ = false;
};

}  // namespace lookout
