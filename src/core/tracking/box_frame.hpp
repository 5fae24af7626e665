#pragma once

#include <span>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"
#include "core/geometry/shapes.hpp"

namespace lookout {

// The whole of an obstacle, hidden sides too, as a detector gives it.
struct BoxDetection {
  OrientedBox box;
  float bottom_m = 0;
  float top_m = 0;
  Kind kind = Kind::kUnknown;
  float score = 0;  // The log odds that it is real.
};

// All that a detector, such as a camera's, found at one instant. Its boxes are in the vehicle frame.
struct BoxFrame {
  Instant time;
  Duration period{};  // Between frames.
  PlanarPose vehicle_pose;
  std::span<const BoxDetection> detections;
};

}  // namespace lookout
