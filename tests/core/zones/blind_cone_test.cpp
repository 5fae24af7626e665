#include <gmock/gmock.h>

#include "core/zones/zoned_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using enum ZoneState;
using testing::ElementsAre;

std::size_t RememberedCount(const Snapshot& snapshot) {
  return std::ranges::count(snapshot.tracks, true, &TrackReport::remembered);
}

// It is hidden within 1.9 m of the default lidar.
SceneObject Dog(std::vector<Waypoint> path) {
  return {.motion = {.path = std::move(path), .speed_mps = 1.2},
          .length_m = 0.7,
          .width_m = 0.3,
          .height_m = 0.5};
}

TEST(BlindCone, LyingChildIsKeptInItsPlaceAsTheVehicleDrivesUp) {
  ZonedRobot robot({.objects = {{.shape = Shape::kLyingPerson,
                                 .motion = {.x_m = 5, .heading_rad = Radians(90.0)},
                                 .length_m = 1.1,
                                 .width_m = 0.35,
                                 .height_m = 0.22}},
                    .vehicle = {.motion = {.path = {{0, 0}, {3.5, 0}}, .speed_mps = 1.2}}},
                   Rectangle(0.9, 2.5, 0.6));
  robot.StatesFor(3500ms);
  EXPECT_THAT(robot.StatesFor(4s), ElementsAre(kOccupied));
  const TrackReport child = TrackNear(robot.latest(), {1.5, 0}).value_or(TrackReport{});
  EXPECT_TRUE(child.remembered);
  EXPECT_GT(child.unseen, 4s);
  EXPECT_NEAR(robot.latest().free_range_m[0], 1.35, 0.25);
}

TEST(BlindCone, NearEndOfWhatIsLongAndLowOrOverheadIsKept) {
  const std::vector<SceneObject> things{
      {.shape = Shape::kLyingPerson, .motion = {.x_m = 5.9}},
      {.motion = {.x_m = 5.6}, .length_m = 1.2, .width_m = 0.8, .height_m = 0.4},
      {.motion = {.x_m = 5.05}, .length_m = 0.1, .width_m = 3, .height_m = 0.1, .lift_m = 1.6},
      {.motion = {.x_m = 7}, .length_m = 4, .width_m = 2.4, .height_m = 1, .lift_m = 1.6}};
  for (const SceneObject& thing : things) {
    SCOPED_TRACE(thing.motion.x_m);
    ZonedRobot robot(
        {.objects = {thing}, .vehicle = {.motion = {.path = {{0, 0}, {3.5, 0}}, .speed_mps = 1.5}}},
        Rectangle(0.9, 2, 0.5));
    robot.StatesFor(2500ms);
    EXPECT_THAT(robot.StatesFor(2500ms), ElementsAre(kOccupied));
    EXPECT_NEAR(robot.latest().free_range_m[0], 1.5, 0.25);
  }
}

TEST(BlindCone, WhoeverFallsThereIsKept) {
  ZonedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 1.7}, .vanish_s = 1.5},
                                {.shape = Shape::kLyingPerson, .motion = {.x_m = 1.7}, .appear_s = 1.5}}},
                   Rectangle(0.9, 2, 0.5));
  robot.StatesFor(1s);
  EXPECT_EQ(robot.zone().state, kOccupied);
  EXPECT_FALSE(robot.StatesFor(3s).contains(kClear));
  EXPECT_THAT(robot.zone().causes, testing::Contains(testing::Field(&Cause::kind, CauseKind::kHidden)));
}

TEST(BlindCone, WalkersLeaveNothingBehindThemAsTheVehicleDrivesBy) {
  Scene scene{.vehicle = {.motion = {.vx_mps = 1}}};
  for (int i = 0; i < 6; ++i)
    scene.objects.push_back(
        {.shape = Shape::kPerson, .motion = {.x_m = 3.8 + 0.9 * i, .y_m = -0.7 - 1.1 * i, .vy_mps = 1.3}});
  ZonedRobot robot(scene, Rectangle(0.9, 1.6, 0.4));
  robot.StatesFor(400ms);
  EXPECT_THAT(robot.StatesFor(7s), ElementsAre(kClear));
}

TEST(BlindCone, WhatTheVehicleHasPassedIsSeenAgainAndForgotten) {
  ZonedRobot robot(
      {.objects = {{.motion = {.x_m = 4.5, .y_m = 1.3}, .length_m = 0.4, .width_m = 0.4, .height_m = 0.35}},
       .vehicle = {.motion = {.vx_mps = 2}}},
      Rectangle(0.9, 2.5, 0.6));
  robot.StatesFor(400ms);
  EXPECT_THAT(robot.StatesFor(1800ms), ElementsAre(kClear));
  EXPECT_EQ(RememberedCount(robot.latest()), 1);
  robot.StatesFor(2200ms);
  EXPECT_EQ(RememberedCount(robot.latest()), 0);
  EXPECT_TRUE(TrackNear(robot.latest(), {-4.3, 1.3}));
}

TEST(BlindCone, WhatWalksInMayBeAnywhereThereUntilItComesOut) {
  ZonedRobot robot({.objects = {Dog({{0.5, 4}, {0.5, 0.8, 3}, {-4, 0.8}})}}, Rectangle(0.9, 2.5, 0.5));
  robot.StatesFor(2450ms);  // It is then still 0.2 m from the zone.
  EXPECT_FALSE(robot.StatesFor(3550ms).contains(kClear));
  EXPECT_EQ(RememberedCount(robot.latest()), 1);
  robot.StatesFor(4s);
  EXPECT_EQ(RememberedCount(robot.latest()), 0);
  EXPECT_EQ(robot.zone().state, kClear);
}

TEST(BlindCone, AdultsWhoPassCloseByLeaveNoMemory) {
  Scene scene;
  for (int i = 0; i < 6; ++i) {
    const double way = i % 2 == 0 ? 1 : -1;
    scene.objects.push_back(
        {.shape = Shape::kPerson,
         .motion = {.x_m = -way * (3 + 0.4 * i), .y_m = 0.7 + 0.35 * i, .vx_mps = way * 1.4}});
  }
  ZonedRobot robot(scene, Rectangle(0.9, 2.5, 0.3));
  robot.StatesFor(7s);
  EXPECT_EQ(RememberedCount(robot.latest()), 0);
  EXPECT_EQ(robot.zone().state, kClear);
}

}  // namespace
}  // namespace lookout
