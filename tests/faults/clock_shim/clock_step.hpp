#pragma once

#include <cstdint>
#include <limits>

namespace lookout {

struct ClockStep {
  std::int64_t at_unix_ns = std::numeric_limits<std::int64_t>::max();  // By the true clock.
  std::int64_t by_s = 0;
};

}  // namespace lookout
