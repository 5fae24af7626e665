#include "core/perception/pace_watch.hpp"

#include <algorithm>
#include <utility>

namespace lookout {

void PaceWatch::Add(Duration stamp, Instant arrival) {
  using std::chrono::milliseconds;
  constexpr Duration kLongestStall = std::chrono::seconds(30);  // No queue holds its packets for longer.
  constexpr Duration kLongestStampGap = milliseconds(100);      // Of an unbroken stream with a cropped view.
  constexpr Duration kLargestSlip = milliseconds(10);  // More in one packet is a step or a stall, not a rate.
  constexpr int kDriftDivisor = 500;                   // Four times what NTP does to a clock.
  constexpr int kRateDivisor = 50;                     // A rate within 2 % is right.

  const std::optional<Times> last = std::exchange(last_, Times{stamp, arrival});
  if (!last) return;
  const Duration waited = std::max(arrival - last->arrival, Duration::zero());
  const Duration advance = stamp - last->stamp;
  const Duration slip = waited - advance;

  // After a stall the stamps go on where they were, and after an outage they have kept time. A silence with
  // neither is a restart of the sensor.
  const bool goes_on = advance >= Duration::zero() && advance <= kLongestStampGap;
  const bool kept_time = std::chrono::abs(slip) <= kTolerance;
  if (waited > kLongestStall || (waited > kTolerance && !goes_on && !kept_time)) {
    lateness_ = gained_ = lost_ = {};
    return;
  }
  if (advance < Duration::zero()) return;  // Its clock was set back, or a capture begins again.

  const auto accumulate = [&](Duration& total, Duration change) {
    total = std::clamp(total + std::min(change, kLargestSlip) - waited / kRateDivisor, Duration::zero(),
                       kTolerance * 21 / 20);
  };
  const Duration lateness = lateness_ + slip - waited / kDriftDivisor;
  lateness_ = std::max(lateness, Duration::zero());
  accumulate(gained_, lateness_ - lateness);
  accumulate(lost_, slip);
}

}  // namespace lookout
