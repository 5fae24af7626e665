#include <gmock/gmock.h>

#include "core/zones/zoned_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using enum ZoneState;
using testing::ElementsAre;

GroundPatch Platform(float edge_x_m, float height_m) {
  return {.x_m = edge_x_m - 30, .length_m = 60, .width_m = 60, .height_m = height_m};
}

Ground Stairs(float edge_x_m) {
  Ground ground;
  for (int step = 0; step < 8; ++step)
    ground.patches.push_back(Platform(edge_x_m + 0.28F * step, 0.17F * (8 - step)));
  return ground;
}

TEST(Drops, DockStairsAndKerbOccupyAZoneAllTheWayUpToTheirEdge) {
  for (const char* model : {"vlp-16", "hdl-32e"}) {
    for (const Ground& ground :
         {Ground{.patches = {Platform(6, 1.2)}}, Stairs(6), Ground{.patches = {Platform(6, 0.25)}}}) {
      SCOPED_TRACE(testing::Message() << model << ' ' << ground.patches[0].height_m);
      ZonedRobot robot({.ground = ground,
                        .sensor = {.model = model},
                        .vehicle = {.motion = {.path = {{0, 0}, {4.8, 0}}, .speed_mps = 2}}},
                       Rectangle(0.9, 2, 0.5));
      robot.StatesFor(400ms);
      EXPECT_EQ(robot.zone().state, kClear);
      // From 1 m up, 16 rings cannot tell this kerb from a short ramp.
      const bool is_plain = ground.patches[0].height_m > 1 || model != std::string_view("vlp-16");
      double nearest_unreported_m = 6;
      robot.StatesFor(3600ms, [&](const Snapshot& snapshot) {
        const ZoneReport& zone = snapshot.zones[0];
        if (is_plain ? !zone.has_drop : zone.state == kClear)
          nearest_unreported_m = 6 - snapshot.ego.pose.position_m.x();
      });
      EXPECT_GT(nearest_unreported_m, 1.85);
      EXPECT_NEAR(robot.latest().health.lidars[0].floor.value_or(Floor{}).sensor_height_m, 1, 0.15);
      EXPECT_LT(robot.latest().free_range_m[0], 1.4);
      if (!is_plain) continue;
      EXPECT_EQ(robot.zone().state, kOccupied);
      EXPECT_THAT(robot.latest().drop_range_m[0], testing::AllOf(testing::Gt(0.4), testing::Lt(1.4)));
      EXPECT_LE(robot.latest().free_range_m[0], robot.latest().drop_range_m[0]);
    }
  }
}

TEST(Drops, EdgeThatWasNeverSeenLeavesTheWayToItUnknown) {
  ZonedRobot robot({.ground = {.patches = {Platform(1.5, 1.2)}}}, Rectangle(0.9, 2, 0.5), FixedSensor());
  EXPECT_FALSE(robot.StatesFor(1s).contains(kClear));
  EXPECT_LT(robot.latest().free_range_m[0], 0.1);
}

TEST(Drops, ShortRampLeavesNoneBehindOnceItHasBeenSwept) {
  for (const auto& [length_m, fall_m] :
       {std::pair(4.0F, 0.56F), std::pair(4.0F, 0.4F), std::pair(2.0F, 0.25F)}) {
    ZonedRobot robot({.ground = {.patches = {Platform(5, fall_m),
                                             {.x_m = 5 + length_m / 2,
                                              .length_m = length_m,
                                              .width_m = 60,
                                              .height_m = fall_m,
                                              .rise_m = -fall_m}}},
                      .vehicle = {.motion = {.path = {{0, 0}, {3.2, 0}}, .speed_mps = 1.2}}},
                     Rectangle(1, 2.5, 0.5));
    robot.StatesFor(3500ms);
    EXPECT_THAT(robot.StatesFor(1s), ElementsAre(kClear)) << fall_m;
  }
}

TEST(Drops, RampsAndNoddingAreNone) {
  const Ground ramp{.patches = {Platform(5, 1.4),
                                {.x_m = 10, .length_m = 10, .width_m = 60, .height_m = 1.4, .rise_m = -1.4}}};
  for (const char* model : {"vlp-16", "hdl-32e"}) {
    for (const Scene& scene :
         {Scene{.ground = ramp, .sensor = {.model = model}, .vehicle = {.motion = {.vx_mps = 1.5}}},
          Scene{.sensor = {.model = model},
                .vehicle = {.motion = {.vx_mps = 1.5}, .pitch_amplitude_rad = Radians(4.0F)}}}) {
      ZonedRobot robot(scene, Rectangle(1, 3, 0.5));
      int with_drop = 0;
      robot.StatesFor(
          3s, [&](const Snapshot& snapshot) { with_drop += static_cast<int>(snapshot.zones[0].has_drop); });
      EXPECT_EQ(with_drop, 0) << model << ' ' << scene.vehicle.pitch_amplitude_rad;
    }
  }
}

}  // namespace
}  // namespace lookout
