#pragma once

#include "core/map/mark.hpp"

namespace lookout {

// What holds for all of the map at one instant.
struct MapMoment {
  // What has been in one place for this long stands there.
  static constexpr std::int32_t kSettledMs = 700;

  Instant time;
  Duration turn_period{};  // Of the slowest lidar.
  Instant still_since;     // That the vehicle has not stirred.
  Instant parked_since;    // That it has at most rocked.
  Eigen::Vector2f vehicle_m = Eigen::Vector2f::Zero();
  float reach_m = 0;
  float pose_doubt_m = 0;
  float headroom_m = 0;
  float step_m = 0;

  // What the beams still find has been hit within this.
  [[nodiscard]] std::int32_t live_ms() const {
    return static_cast<std::int32_t>(Milliseconds(turn_period) * 1.2);
  }
  [[nodiscard]] std::int32_t MsSince(Stamp then) const { return Stamp(time) - then; }
  [[nodiscard]] bool IsLive(const Mark& mark) const { return MsSince(mark.hit) <= live_ms(); }
  [[nodiscard]] bool IsYoung(const Mark& mark) const { return MsSince(mark.born) < kSettledMs; }
  // Then it is not the vehicle's motion that brought it into view.
  [[nodiscard]] bool WasParkedBefore(const Mark& mark) const {
    return mark.born - Stamp(parked_since) > kSettledMs;
  }
};

}  // namespace lookout
