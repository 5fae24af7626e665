#pragma once

#include <algorithm>

#include "core/base/time.hpp"

namespace lookout {

// Keeps one subject of the log to what a person can read.
class LineBudget {
 public:
  // What flickers is told of once in this time, after the first few changes.
  static constexpr Duration kSustainedInterval = std::chrono::seconds(10);
  static constexpr int kBurst = 6;

  // Returns whether there was a line left.
  bool Spend(Instant now) {
    if (paid_until_ > now + (kBurst - 1) * kSustainedInterval) return false;
    paid_until_ = std::max(paid_until_, now) + kSustainedInterval;
    return true;
  }

 private:
  Instant paid_until_ = Instant::min();  // Each line adds one interval.
};

}  // namespace lookout
