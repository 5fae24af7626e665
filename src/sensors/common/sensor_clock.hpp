#pragma once

#include <cstdint>
#include <optional>

#include "core/base/time.hpp"

namespace lookout {

constexpr std::int64_t kStampsPerHour = 3'600'000'000;  // A stamp is in microseconds past the hour.

constexpr std::uint32_t StampOf(Instant time) {
  return time.time_since_epoch() / std::chrono::microseconds(1) % kStampsPerHour;
}

constexpr std::uint32_t StampOfNanoseconds(std::uint64_t stamp_ns) {
  return stamp_ns / 1000 % kStampsPerHour;
}

// Wraps round, so that damaged stamps cannot overflow.
constexpr Duration StampGap(std::uint64_t from_ns, std::uint64_t to_ns) {
  return Duration(static_cast<std::int64_t>(to_ns - from_ns));
}

// The shorter way round the hour from one stamp to another.
constexpr std::int64_t StampGapUs(std::uint32_t from_us, std::uint32_t to_us) {
  constexpr std::int64_t kHalfHour = kStampsPerHour / 2;
  return (std::int64_t{to_us} - from_us + 2 * kStampsPerHour + kHalfHour) % kStampsPerHour - kHalfHour;
}

// Maps a sensor's stamps, which are even but count from nowhere, onto the host's clock, where arrivals
// jitter. A packet can be delayed but never hastened, so the quickest arrivals tell the offset.
class SensorClock {
 public:
  // No result lies further than this before its arrival, whatever the stamps do.
  static constexpr Duration kMaxLag = std::chrono::milliseconds(50);

  // The result never runs backwards and, unless arrivals do, never lies after `arrival`.
  Instant Map(std::uint32_t stamp_us, Instant arrival);

  // For a second stream on the same clock, such as an IMU's: it gets the offset that `Map` has found, so the
  // two stay in step.
  [[nodiscard]] Instant MapAlongside(std::uint32_t stamp_us, Instant arrival) const;

  // The stamp last mapped, counted from the first and on past each hour.
  [[nodiscard]] Duration unwrapped_stamp() const { return unwrapped_stamp_; }

 private:
  std::optional<std::uint32_t> last_stamp_us_;
  Duration unwrapped_stamp_{};
  Instant last_time_ = Instant::min();
  Instant window_end_;
  Duration least_lag_{};  // In this window.
};

}  // namespace lookout
