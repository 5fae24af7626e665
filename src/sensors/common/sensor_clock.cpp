#include "sensors/common/sensor_clock.hpp"

#include <algorithm>

namespace lookout {

Instant SensorClock::Map(std::uint32_t stamp_us, Instant arrival) {
  // Long enough to hold an undelayed packet, and so short that a drift of 100 ppm comes to 25 us.
  constexpr Duration kWindow = std::chrono::milliseconds(250);

  const std::chrono::microseconds gap(last_stamp_us_ ? StampGapUs(*last_stamp_us_, stamp_us) : 0);
  Instant time =
      gap.count() > 0 ? std::clamp<Instant>(last_time_ + gap, arrival - kMaxLag, arrival) : arrival;

  // A lag that every packet of a window has is the clock's and not the network's.
  least_lag_ = std::min(least_lag_, arrival - time);
  if (time >= window_end_) {
    time += least_lag_;
    least_lag_ = kMaxLag;
    window_end_ = time + kWindow;
  }

  // Stamps that are garbage must not add up to an overflow.
  constexpr Duration kCentury = std::chrono::years(100);
  unwrapped_stamp_ = std::clamp<Duration>(unwrapped_stamp_ + gap, -kCentury, kCentury);
  last_stamp_us_ = stamp_us;
  last_time_ = std::max(last_time_, time);
  return last_time_;
}

Instant SensorClock::MapAlongside(std::uint32_t stamp_us, Instant arrival) const {
  if (!last_stamp_us_) return arrival;
  const Instant time = last_time_ + std::chrono::microseconds(StampGapUs(*last_stamp_us_, stamp_us));
  return time < arrival - kMaxLag ? arrival : std::min(time, arrival);
}

}  // namespace lookout
