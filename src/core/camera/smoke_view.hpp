#pragma once

#include "core/geometry/directions.hpp"

namespace lookout {

// What one image says about smoke.
struct SmokeView {
  Directions judged;  // In the picture, and neither too dark nor too bright to tell.
  Directions veiled;

  bool operator==(const SmokeView&) const = default;
};

}  // namespace lookout
