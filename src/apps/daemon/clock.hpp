#pragma once

#include <chrono>
#include <ctime>

#include "core/base/time.hpp"

namespace lookout {

inline Instant Now() { return std::chrono::steady_clock::now(); }

// For clocks of CPU time. Zero if there is no such clock.
inline Duration ReadClock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec);
}

// Unix time less monotonic time, which changes when the wall clock is stepped.
inline Duration UnixOffset() {
  // The thread may be interrupted between two readings, so the tightest of a few tries is taken.
  constexpr int kTries = 3;
  Duration offset{};
  Duration tightest = Duration::max();
  for (int i = 0; i < kTries; ++i) {
    const Instant before = Now();
    const Duration unix_time = std::chrono::system_clock::now().time_since_epoch();
    const Duration gap = Now() - before;
    if (gap < tightest) {
      tightest = gap;
      offset = unix_time - (before + gap / 2).time_since_epoch();
    }
  }
  return offset;
}

}  // namespace lookout
