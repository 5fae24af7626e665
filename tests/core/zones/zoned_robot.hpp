#pragma once

#include <set>

#include "support/simulated_robot.hpp"

namespace lookout {

inline Zone Rectangle(float from_x_m, float to_x_m, float half_width_m) {
  return {.name = "ahead",
          .corners = {{from_x_m, -half_width_m},
                      {to_x_m, -half_width_m},
                      {to_x_m, half_width_m},
                      {from_x_m, half_width_m}}};
}

// A robot with one zone, whose own motion is known.
class ZonedRobot : public SimulatedRobot {
 public:
  ZonedRobot(const Scene& scene, const Zone& zone, PerceptionOptions options = FixedSensor())
      : SimulatedRobot(scene, With(std::move(options), scene, zone)), drives_(Drives(scene)) {}

  // Every state that the zone had on the way.
  std::set<ZoneState> StatesFor(Duration duration, const std::function<void(const Snapshot&)>& each = {}) {
    constexpr Duration kOdometryPeriod = std::chrono::milliseconds(20);
    std::set<ZoneState> states;
    for (const Instant end = now() + duration; now() < end;) {
      if (drives_)
        Send(OdometrySample{.time = now(), .arrival = now(), .pose = TruthAt(now()).ego.pose, .twist = {}});
      RunFor(kOdometryPeriod, [&](const Snapshot& snapshot) {
        states.insert(snapshot.zones.at(0).state);
        if (each) each(snapshot);
      });
    }
    return states;
  }

  [[nodiscard]] const ZoneReport& zone() const { return latest().zones.at(0); }

 private:
  static bool Drives(const Scene& scene) {
    return scene.vehicle.motion.vx_mps != 0 || !scene.vehicle.motion.path.empty();
  }

  static PerceptionOptions With(PerceptionOptions options, const Scene& scene, const Zone& zone) {
    options.zones = {zone};
    if (Drives(scene)) options.motion_source = MotionSource::kExternal;
    return options;
  }

  bool drives_;
};

}  // namespace lookout
