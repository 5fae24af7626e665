#include "io/host/arrival_clock.hpp"

#include <algorithm>

namespace lookout {

Instant ArrivalClock::Map(Duration unix_stamp, Instant now, Duration unix_offset) {
  // Offsets are read no better than this, and packets from two cores may be stamped out of order.
  constexpr Duration kSlack = std::chrono::milliseconds(1);

  // It was stamped before a step or after it. The earlier time is tried first.
  const auto [lesser, greater] = std::minmax(earlier_offset_, unix_offset);
  for (const Duration offset : {greater, lesser}) {
    const Instant arrival(unix_stamp - offset);
    if (arrival >= last_ - kSlack && arrival <= now + kSlack) return last_ = std::clamp(arrival, last_, now);
  }
  return last_;
}

}  // namespace lookout
