#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "core/base/time.hpp"

namespace lookout {

// Late enough for any recording, and early enough that two such times can be added.
constexpr std::chrono::seconds kLatestRecording(std::int64_t{1} << 32);

// Recordings are stamped by the wall clock, which can be set back. Time goes on from where it had got to.
class SteadyTimes {
 public:
  Instant Next(Duration since_epoch) {
    constexpr Duration kMaxDisorder = std::chrono::milliseconds(20);
    const Instant stamped(std::clamp<Duration>(since_epoch, {}, kLatestRecording));
    if (stamped + steps_ < newest_ - kMaxDisorder) steps_ = newest_ - stamped;
    newest_ = std::clamp(stamped + steps_, newest_, Instant(kLatestRecording));
    return newest_;
  }

 private:
  Duration steps_{};
  Instant newest_;
};

}  // namespace lookout
