#pragma once

#include <cstdint>
#include <optional>

#include "core/base/time.hpp"

namespace lookout {

// Maps a sensor's stamps, which are even but count from nowhere, onto the host's clock, where arrivals
// jitter. A packet can be delayed but never hastened, so the quickest arrivals tell the offset.
class SensorClock {
 public:
  // No result lies further than this before its arrival, whatever the stamps do.
  static constexpr Duration kMaxLag = std::chrono::milliseconds(50);

  // The result never runs backwards and, unless arrivals do, never lies after `arrival`.
  Instant Map(std::uint32_t stamp_us, Instant arrival);

 private:
  std::optional<std::uint32_t> last_stamp_us_;
  Instant last_time_ = Instant::min();
  Instant window_end_;
  Duration least_lag_{};  // In this window.
};

}  // namespace lookout
