#pragma once

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"

namespace lookout {

// What the controller asks of the vehicle. It is unchecked.
struct MotionCommand {
  Instant time;
  Instant arrival;
  Twist twist = Twist::Zero();
};

}  // namespace lookout
