#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"

namespace lookout {
namespace {

// The vehicle drives 18.5 m between trees and waits. The first object marks a line 1.5 m before it.
ZoneTrial UpToALine(const Ground& ground) {
  Scene scene{.objects = {PoleAt(20, 5)},
              .ground = ground,
              .vehicle = {.motion = {.path = {{0, 0}, {18.5, 0}}, .speed_mps = 2}}};
  const std::vector<Eigen::Vector2d> trees_m{{-6, 8.2},  {-5.5, -8.4}, {4.5, 6.3},   {2.1, -9.3}, {12, 6.9},
                                             {15, -7.9}, {23.3, 7.9},  {22.6, -6.6}, {31.5, 9.5}, {31.1, -9}};
  for (const Eigen::Vector2d& tree_m : trees_m)
    scene.objects.push_back({.shape = Shape::kTree, .motion = {.x_m = tree_m.x(), .y_m = tree_m.y()}});
  return {.scene = scene, .zone = Rectangle(1, 3, 0.6), .seconds = 12};
}

Ground PavementAround(float x_m) {
  return {.patches = {{.x_m = x_m, .length_m = 30, .width_m = 60, .height_m = 0.1}}};
}

TEST(Terrain, KerbOfTenCentimetresDownShutsTheZone) {
  EXPECT_TRUE(IsNeverClear(UpToALine(PavementAround(5)).Run().WithFirstObjectWithin(2.6)));
}

TEST(Terrain, KerbOfTenCentimetresUpShutsTheZone) {
  EXPECT_TRUE(IsNeverClear(UpToALine(PavementAround(35)).Run().WithFirstObjectWithin(2.6)));
}

TEST(Terrain, SameWayWithoutAKerbIsClear) { EXPECT_TRUE(IsMostlyClear(UpToALine({}).RunTwin())); }

TEST(Terrain, WaterThatGivesNoEchoIsNoFloor) {
  ZoneTrial trial{.scene = {.objects = Walled({PoleAt(-3, 4), PoleAt(4, -5), PoleAt(8, 5), PoleAt(0, -3)},
                                              {-8, -12}, {25, 12}, 5),
                            .ground = {.patches = {{.length_m = 20, .width_m = 24, .height_m = 1.2}},
                                       .surface = Surface::kWater},
                            .vehicle = {.motion = {.vx_mps = 1}}},
                  .zone = Rectangle(0.9, 3, 0.6),
                  .seconds = 9.1};
  EXPECT_TRUE(IsNeverClear(trial.Run().After(7.3)));  // The quay's edge is then 0.3 m inside.

  trial.scene.ground.patches[0].length_m = 60;
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(Terrain, TopOfALowTableIsNoFloor) {
  const ZoneTrial trial{
      .scene = {.objects = Walled({BoxAt(4.3, 0, {3.2, 3, 0.47})}, {-5, -5}, {8, 5}), .sensor = LidarAt(0.9)},
      .zone = Rectangle(0.3, 2, 0.6),
      .seconds = 2};
  EXPECT_TRUE(IsMostlyClear(trial.Run().After(1)));
}

// A ramp up from `foot_m`, a landing and a ramp down.
Ground Hump(float foot_m, float ramp_m, float landing_m, float width_m, float rise_m) {
  const float middle_m = foot_m + ramp_m + landing_m / 2;
  const float apart_m = (ramp_m + landing_m) / 2;
  return {.patches = {{.x_m = middle_m - apart_m, .length_m = ramp_m, .width_m = width_m, .rise_m = rise_m},
                      {.x_m = middle_m, .length_m = landing_m, .width_m = width_m, .height_m = rise_m},
                      {.x_m = middle_m + apart_m,
                       .length_m = ramp_m,
                       .width_m = width_m,
                       .height_m = rise_m,
                       .rise_m = -rise_m}}};
}

ZoneHistory HaltOnAHump(float rise_m, double halt_m) {
  const ZoneTrial trial{
      .scene = {.objects = Walled({PoleAt(-3, 4), PoleAt(4, -5), PoleAt(10, 5)}, {-8, -7}, {40, 7}, 5),
                .ground = Hump(6, 6, 6, 8, rise_m),
                .sensor = LidarAt(0.6),
                .vehicle = {.motion = {.path = {{0, 0}, {halt_m, 0}}, .speed_mps = 1}}},
      .zone = Rectangle(0.9, 2.6, 0.55),
      .seconds = halt_m + 4};
  return trial.Run().After(halt_m + 2);
}

TEST(Terrain, HaltOnTheLandingOfARampIsClear) { EXPECT_TRUE(IsMostlyClear(HaltOnAHump(0.5, 13))); }

TEST(Terrain, HaltHalfWayUpEightDegreesIsClear) { EXPECT_TRUE(IsMostlyClear(HaltOnAHump(0.843, 9))); }

// The far side is out of sight, so the way may be unknown.
TEST(Terrain, CrestIsNeitherAnObstacleNorADrop) {
  for (const auto& [lidar_height_m, rise_m] : {std::pair(1.0F, 0.34F), std::pair(0.6F, 0.49F)}) {
    const ZoneTrial trial{.scene = {.objects = OpenYard(),
                                    .ground = Hump(0, 4, 1, 4, rise_m),
                                    .sensor = LidarAt(lidar_height_m),
                                    .vehicle = {.motion = {.x_m = -4, .vx_mps = 1.5}}},
                          .zone = Rectangle(1, 4, 0.5),
                          .seconds = 9};
    Percentage way_is_tracked;
    const ZoneHistory history =
        trial
            .Run([&](const Snapshot& snapshot, const Truth&) {
              if (snapshot.time < Instant(FromSeconds(0.5))) return;
              way_is_tracked.Add(std::ranges::any_of(std::array{1.0F, 2.0F, 3.0F, 4.0F}, [&](float x_m) {
                return !TracksOver(snapshot, {x_m, 0}, 0.5).empty();
              }));
            })
            .After(0.5);
    EXPECT_LE(history.PercentIn(ZoneState::kOccupied), 1) << rise_m << history.Changes();
    EXPECT_LE(way_is_tracked.value(), 1) << rise_m;
  }
}

}  // namespace
}  // namespace lookout
