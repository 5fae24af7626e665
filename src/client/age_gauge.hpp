#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// Tells on this computer's clock when the snapshots of one connection run out, whatever the daemon's clock
// reads. The quickest so far ties the two clocks together, and any other is as old as it came later.
class AgeGauge {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit AgeGauge(Time subscribed) : subscribed_(subscribed) {}

  // Nothing if the clocks cannot be tied on this connection.
  std::optional<Time> Expiry(const v1::Snapshot& snapshot, Time arrival) {
    const Seconds valid_for = std::chrono::milliseconds(snapshot.valid_for_ms());
    const Seconds lag =
        Seconds(arrival.time_since_epoch()) - Seconds(std::chrono::nanoseconds(snapshot.monotonic_ns()));
    if (!last_arrival_) {
      // It was sent after the subscription, which bounds its time on the way. With nothing to compare its
      // stamp with, it only sets the clock.
      if (arrival - subscribed_ > valid_for) return std::nullopt;
      run_id_ = snapshot.run_id();
      least_lag_ = lag;
      return last_arrival_ = arrival;
    }
    if (snapshot.run_id() != run_id_) return std::nullopt;
    least_lag_ = std::min(lag, least_lag_ + kMostDrift * Seconds(arrival - *last_arrival_));
    last_arrival_ = arrival;
    const Seconds left = std::max(Seconds(), valid_for - (lag - least_lag_));
    return arrival + std::chrono::duration_cast<Time::duration>(left);
  }

 private:
  using Seconds = std::chrono::duration<double>;  // No stamp can overflow it.

  // Between two computers' clocks. Crystals differ by a tenth of this.
  static constexpr double kMostDrift = 500e-6;

  Time subscribed_;
  std::optional<Time> last_arrival_;
  std::uint64_t run_id_ = 0;
  Seconds least_lag_{};
};

}  // namespace lookout
