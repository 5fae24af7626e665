#pragma once

#include <iostream>
#include <set>

#include "core/zones/zone_history.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {

inline Zone Rectangle(float from_x_m, float to_x_m, float half_width_m) {
  return {.name = "ahead",
          .corners = {{from_x_m, -half_width_m},
                      {to_x_m, -half_width_m},
                      {to_x_m, half_width_m},
                      {from_x_m, half_width_m}}};
}

inline PerceptionOptions StartingClear(PerceptionOptions options = FixedSensor()) {
  options.starts_clear = true;
  return options;
}

// A robot with one zone, whose own motion is known.
class ZonedRobot : public SimulatedRobot {
 public:
  ZonedRobot(const Scene& scene, const Zone& zone, PerceptionOptions options = StartingClear())
      : SimulatedRobot(scene, With(std::move(options), scene, zone)), drives_(Drives(scene)) {}
  ~ZonedRobot() override {
    if (FailureCount() > failures_before_) std::cout << "The zone was:" << history_.Changes() << '\n';
  }

  // Every state that the zone had on the way.
  std::set<ZoneState> StatesFor(Duration duration, const std::function<void(const Snapshot&)>& each = {}) {
    constexpr Duration kOdometryPeriod = std::chrono::milliseconds(20);
    std::set<ZoneState> states;
    for (const Instant end = now() + duration; now() < end;) {
      if (drives_)
        Send(OdometrySample{.time = now(), .arrival = now(), .pose = TruthAt(now()).ego.pose, .twist = {}});
      RunFor(kOdometryPeriod, [&](const Snapshot& snapshot) {
        states.insert(snapshot.zones.at(0).state);
        history_.verdicts.push_back({Seconds(snapshot.time.time_since_epoch()), snapshot.zones.at(0)});
        if (each) each(snapshot);
      });
    }
    return states;
  }

  [[nodiscard]] const ZoneReport& zone() const { return latest().zones.at(0); }

 private:
  static int FailureCount() {
    return testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count();
  }

  static bool Drives(const Scene& scene) {
    return scene.vehicle.motion.vx_mps != 0 || !scene.vehicle.motion.path.empty();
  }

  static PerceptionOptions With(PerceptionOptions options, const Scene& scene, const Zone& zone) {
    options.zones = {zone};
    if (Drives(scene)) options.motion_source = MotionSource::kExternal;
    return options;
  }

  bool drives_;
  int failures_before_ = FailureCount();
  ZoneHistory history_;
};

}  // namespace lookout
