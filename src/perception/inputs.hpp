#pragma once

#include <cstddef>
#include <span>

#include "base/time.hpp"
#include "geometry/point.hpp"
#include "perception/health.hpp"

namespace lookout {

// Whatever reached a lidar's port.
struct Datagram {
  std::size_t lidar = 0;
  std::span<const std::byte> payload;
  Instant arrival;
  HostDrops drops;  // Before this one.
  Strangers strangers{};
};

// A whole turn from a file, in the first lidar's frame.
struct Cloud {
  std::span<const Point> points;
  Instant time;
};

}  // namespace lookout
