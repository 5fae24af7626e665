#pragma once

#include <algorithm>
#include <ctime>

#include "core/base/time.hpp"

namespace lookout::peers {

// Everything is run this often, and its quickest pass counts.
constexpr int kPasses = 3;

// Of all threads, so that a peer gains nothing by starting some.
inline Instant ProcessorTime() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return Instant(std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec));
}

template <typename Work>
Duration TimeOf(const Work& work) {
  const Instant start = ProcessorTime();
  work();
  return ProcessorTime() - start;
}

template <typename Work>
Duration QuickestPass(const Work& work) {
  Duration quickest = Duration::max();
  for (int pass = 0; pass < kPasses; ++pass) quickest = std::min(quickest, TimeOf(work));
  return quickest;
}

}  // namespace lookout::peers
