#pragma once

#include <cstdint>

#include "core/base/time.hpp"

namespace lookout {

// How much a running total has grown lately: within the last half second to one second.
class RecentCount {
 public:
  std::uint64_t Update(std::uint64_t total, Instant now) {
    constexpr Duration kStep = std::chrono::milliseconds(500);
    if (now >= next_step_) {
      older_ = newer_;
      newer_ = last_;
      next_step_ = now + kStep;
    }
    last_ = total;
    return total > older_ ? total - older_ : 0;
  }

 private:
  Instant next_step_ = Instant::min();
  std::uint64_t older_ = 0;
  std::uint64_t newer_ = 0;
  std::uint64_t last_ = 0;
};

}  // namespace lookout
