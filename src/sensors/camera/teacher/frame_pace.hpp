#pragma once

#include <algorithm>

#include "core/base/time.hpp"

namespace lookout {

// Picks the frames of one camera that a teacher is shown: one a period, on average.
class FramePace {
 public:
  explicit FramePace(Duration period) : period_(period) {}

  bool Takes(Instant captured) {
    if (captured < due_) return false;
    // A camera at the same rate as the teacher loses no frame to jitter.
    due_ = std::max(due_ + period_, captured + period_ * 9 / 10);
    return true;
  }

 private:
  Duration period_;
  Instant due_ = Instant::min();
};

}  // namespace lookout
