#pragma once

#include <cstdint>

#include "io/config/config.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {

// How many inputs a queue holds for each lidar. A long datagram takes one for each of its pieces.
struct QueueRoom {
  std::uint16_t usual = 0;
  std::uint16_t fast = 0;  // For 30 MB/s, which is 21,000 pieces a second.

  // The lidars that send so much all need their own calibration, so one without it is not among them.
  [[nodiscard]] std::uint16_t For(const Config& config) const {
    std::uint16_t count = 0;
    for (const LidarOptions& lidar : config.perception.lidars)
      count += lidar.decoder.calibration.has_value() && !StockBeams(lidar.decoder.model) ? fast : usual;
    return count;
  }
};

}  // namespace lookout
