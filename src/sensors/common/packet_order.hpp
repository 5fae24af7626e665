#pragma once

#include <cstdint>

#include "core/base/time.hpp"

namespace lookout {

// How a packet stands to the last one decoded, in a stream with one packet every `period`.
struct PacketOrder {
  // A step further back is a restart of the sensor or of its clock, and the stream is followed from there.
  static constexpr Duration kLongestReordering = std::chrono::milliseconds(50);
  // A longer silence is reported as no data, not as loss.
  static constexpr Duration kLongestLoss = std::chrono::milliseconds(500);

  static constexpr PacketOrder Of(Duration advance, Duration period) {
    if (advance < -kLongestReordering || advance > kLongestLoss) return {};
    if (advance <= Duration::zero()) return {.is_repeat = true};
    const std::int64_t steps = (advance + period / 2) / period;
    return {.skipped = steps > 1 ? steps - 1 : 0};
  }

  bool is_repeat = false;  // Or it came after a later one.
  std::int64_t skipped = 0;
};

}  // namespace lookout
