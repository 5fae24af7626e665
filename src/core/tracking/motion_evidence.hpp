#pragma once

#include <Eigen/Core>
#include <cstdint>

#include "core/base/time.hpp"
#include "core/tracking/depth_history.hpp"
#include "core/tracking/sighting.hpp"

namespace lookout {

enum class MotionEvidence : std::uint8_t {
  kStill,  // It already stood where it stands.
  kNone,
  kSome,
  kStrong,
};

// Tests against earlier turns whether an obstacle has really come at this velocity. Its box also shifts when
// more or less of it is visible, but only a mover stands where beams have passed, or lets them pass where it
// stood. `followed_for` is how long it has been tracked.
MotionEvidence WeighMotion(const DepthHistory& history, const Sighting& sighting,
                           const Eigen::Vector2d& velocity_mps, Duration followed_for);

}  // namespace lookout
