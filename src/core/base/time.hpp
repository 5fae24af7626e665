#pragma once

#include <chrono>

namespace lookout {

using Duration = std::chrono::nanoseconds;

// A time on the host's monotonic clock, or in replay on the recording's.
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

constexpr double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

constexpr double Milliseconds(Duration duration) {
  return std::chrono::duration<double, std::milli>(duration).count();
}

constexpr Duration FromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace lookout
