#pragma once

#include <optional>

#include "core/base/time.hpp"

namespace lookout {

// Compares the pace of a lidar's stamps with that of their arrivals. A packet can be delayed but never
// hastened, so each is as late as it came after the quickest so far.
class PaceWatch {
 public:
  void Add(Duration stamp, Instant arrival);

  // It ends when the stream catches up or the sensor restarts, and else wears off as a clock's drift would.
  [[nodiscard]] bool is_late() const { return lateness_ > kTolerance; }

  // It ends a quarter of a second after the rate is right again. A stream that was too slow is then late.
  [[nodiscard]] bool has_wrong_rate() const {
    return gained_ > kTolerance || (is_late() && lost_ > kTolerance / 2);
  }

 private:
  // By then the head has turned, and the scene may have changed.
  static constexpr Duration kTolerance = std::chrono::milliseconds(100);

  struct Times {
    Duration stamp;
    Instant arrival;
  };

  std::optional<Times> last_;
  Duration lateness_{};

  // What the stamps have lately gained on the quickest arrival, and lost, a little with each packet.
  Duration gained_{};
  Duration lost_{};
};

}  // namespace lookout
