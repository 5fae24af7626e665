#pragma once

#include <cmath>

#include "core/geometry/angles.hpp"

namespace lookout {

// The angles from `from_rad` onwards over `span_rad`.
struct Arc {
  float from_rad = 0;
  float span_rad = 0;

  [[nodiscard]] bool Holds(float angle_rad) const {
    return std::abs(WrapAngle(angle_rad - from_rad - span_rad / 2)) <= span_rad / 2;
  }
};

}  // namespace lookout
