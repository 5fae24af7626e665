#pragma once

#include <cstdint>
#include <optional>

#include "core/motion/motion_estimate.hpp"

namespace lookout {

// What the vehicle's own odometry says, in any fixed frame. It has not been checked.
struct OdometrySample {
  Instant time;     // That it holds for.
  Instant arrival;  // At this host.
  PlanarPose pose;
  std::optional<Twist> twist;  // Derived from the poses if it is not given.
};

// Totals since the start.
struct OdometryCounts {
  std::uint64_t accepted = 0;
  std::uint64_t invalid = 0;  // Unreadable, not finite, or faster than any vehicle.
  std::uint64_t late = 0;     // Too old, out of order, or stamped in the future.
  std::uint64_t jumped = 0;   // Farther from the one before than the vehicle can have gone.
};

// Checks odometry samples and joins them into one unbroken path, also across jumps of their frame.
class ExternalOdometry {
 public:
  static constexpr Duration kStaleAfter = std::chrono::milliseconds(250);

  void Add(const OdometrySample& sample);

  // Null unless a sample has been accepted lately.
  [[nodiscard]] const MotionEstimate* Fresh(Instant now) const;

  [[nodiscard]] const OdometryCounts& counts() const { return counts_; }

 private:
  void Accept(const OdometrySample& sample, const PlanarPose& step, const Twist& twist);

  std::optional<OdometrySample> last_;  // The last that was sound in itself.
  std::optional<MotionEstimate> estimate_;
  OdometryCounts counts_;
};

}  // namespace lookout
