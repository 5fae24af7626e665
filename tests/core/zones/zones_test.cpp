#include <gmock/gmock.h>

#include "core/zones/zoned_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using enum ZoneState;
using testing::ElementsAre;

SceneObject PersonAt(double x_m, double y_m, double vx_mps = 0, double vy_mps = 0) {
  return {.shape = Shape::kPerson, .motion = {.x_m = x_m, .y_m = y_m, .vx_mps = vx_mps, .vy_mps = vy_mps}};
}

TEST(Zones, EmptyZoneIsUnknownAtFirstAndThenStaysClear) {
  ZonedRobot robot({.objects = {PersonAt(4, 2), Wall({9, -5}, {9, 5})}}, Rectangle(1, 6, 1));
  EXPECT_THAT(robot.StatesFor(60ms), ElementsAre(kUnknown));
  robot.StatesFor(200ms);
  EXPECT_THAT(robot.StatesFor(1s), ElementsAre(kClear));
  EXPECT_FALSE(robot.zone().nearest_m);
  EXPECT_FALSE(robot.zone().time_to_contact_s);
}

TEST(Zones, AnyKindOfObstacleOccupiesFromTheStartWithoutABlink) {
  for (const Shape shape : {Shape::kPerson, Shape::kLyingPerson, Shape::kPole, Shape::kBox, Shape::kCar}) {
    ZonedRobot robot({.objects = {{.shape = shape, .motion = {.x_m = 5.5, .heading_rad = Radians(90.0)}}}},
                     Rectangle(1, 6, 1));
    EXPECT_FALSE(robot.StatesFor(300ms).contains(kClear));
    EXPECT_THAT(robot.StatesFor(700ms), ElementsAre(kOccupied)) << static_cast<int>(shape);
    EXPECT_NEAR(robot.zone().nearest_m.value_or(0), 5, 0.5);
    EXPECT_THAT(robot.zone().track_ids, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(robot.zone().time_to_contact_s, 0);
  }
}

TEST(Zones, WalkerIsForeseenAndOccupiesItOnlyWhileCrossing) {
  ZonedRobot robot({.objects = {PersonAt(4, -5, 0, 1.25)}}, Rectangle(1, 6, 1));
  robot.StatesFor(1500ms);
  EXPECT_NEAR(robot.zone().time_to_contact_s.value_or(9), 1.4, 0.35);
  EXPECT_THAT(robot.StatesFor(1200ms), ElementsAre(kClear));
  robot.StatesFor(500ms);
  EXPECT_THAT(robot.StatesFor(1600ms), ElementsAre(kOccupied));
  EXPECT_THAT(robot.zone().track_ids,
              ElementsAre(TrackNear(robot.latest(), {4, 1}).value_or(TrackReport{}).id));
  robot.StatesFor(800ms);
  EXPECT_THAT(robot.StatesFor(300ms), ElementsAre(kClear));
}

TEST(Zones, TimeToContactFollowsTheVehiclesOwnTurn) {
  const SceneObject post{.shape = Shape::kPole, .motion = {.x_m = 8}};
  ZonedRobot straight({.objects = {post}, .vehicle = {.motion = {.vx_mps = 1.5}}}, Rectangle(1, 2, 0.5));
  straight.StatesFor(1s);
  EXPECT_NEAR(straight.zone().time_to_contact_s.value_or(9), 2.9, 0.2);

  ZonedRobot turning({.objects = {post}, .vehicle = {.motion = {.vx_mps = 1.5, .yaw_rate_radps = 0.3}}},
                     Rectangle(1, 2, 0.5));
  turning.StatesFor(1s);
  EXPECT_FALSE(turning.zone().time_to_contact_s);
}

TEST(Zones, DrivingAlongACorridorLeavesItClear) {
  ZonedRobot robot({.objects = {Wall({-9, 1.1}, {30, 1.1}), Wall({-9, -1.1}, {30, -1.1})},
                    .vehicle = {.motion = {.vx_mps = 1.5}}},
                   Rectangle(1, 4, 0.7));
  robot.StatesFor(400ms);
  EXPECT_THAT(robot.StatesFor(2s), ElementsAre(kClear));
  EXPECT_NEAR(robot.latest().free_range_m[18], 1, 0.15);
}

TEST(Zones, HeightLimitsLeaveOutWhatPassesOverOrUnder) {
  const Scene scene{.objects = {{.motion = {.x_m = 5}, .height_m = 0.4, .lift_m = 1.6}}};
  Zone low = Rectangle(2, 6, 1);
  low.top_m = 1.2;
  Zone high = Rectangle(2, 6, 1);
  high.bottom_m = 1.2;
  for (const auto& [zone, state] : {std::pair(low, kClear), std::pair(high, kOccupied)}) {
    ZonedRobot robot(scene, zone);
    robot.StatesFor(300ms);
    EXPECT_THAT(robot.StatesFor(300ms), ElementsAre(state));
  }
}

TEST(Zones, OneAboveTheBeamsIsNotClearUnvouchedOrOverAPost) {
  Zone zone = Rectangle(1, 2, 0.5);
  zone.bottom_m = 1.5;
  const auto states = [&](std::vector<SceneObject> objects, const PerceptionOptions& options) {
    ZonedRobot robot({.objects = std::move(objects), .sensor = {.mount = {.position_m = {0, 0, 0.3}}}}, zone,
                     options);
    robot.StatesFor(400ms);
    return robot.StatesFor(300ms);
  };
  EXPECT_THAT(states({}, FixedSensor()), ElementsAre(kUnknown));
  EXPECT_THAT(states({}, StartingClear()), ElementsAre(kClear));
  EXPECT_THAT(states({{.shape = Shape::kPole, .motion = {.x_m = 1.9}}}, StartingClear()),
              ElementsAre(kUnknown));
}

TEST(Zones, FloorUnderABoomMustBeSeenLikeAnyOther) {
  PerceptionOptions options = FixedSensor();
  options.lidars[0].segmenter.body = {{Eigen::Vector3f(0.5, -0.6, 1.8), Eigen::Vector3f(2.5, 0.6, 2)}};
  ZonedRobot robot({}, Rectangle(1, 2, 0.5), options);
  EXPECT_THAT(robot.StatesFor(600ms), ElementsAre(kUnknown));
  robot.Send(Confirmation{robot.now()});
  robot.StatesFor(200ms);
  EXPECT_THAT(robot.StatesFor(300ms), ElementsAre(kClear));
}

TEST(Zones, NotchOfAConcaveZoneIsOutside) {
  const Zone zone{.name = "u",
                  .corners = {{2, -2}, {6, -2}, {6, -1}, {3, -1}, {3, 1}, {6, 1}, {6, 2}, {2, 2}}};
  ZonedRobot robot({.objects = {PersonAt(5, 0)}}, zone);
  robot.StatesFor(300ms);
  EXPECT_THAT(robot.StatesFor(300ms), ElementsAre(kClear));
}

TEST(Zones, ShadowOfAWallIsUnknownButThatOfAPostIsNot) {
  ZonedRobot walled({.objects = {Wall({3, 0.3}, {3, 1})}}, Rectangle(4, 6, 1.5));
  EXPECT_THAT(walled.StatesFor(600ms), ElementsAre(kUnknown));

  ZonedRobot posted(
      {.objects = {{.shape = Shape::kPole, .motion = {.x_m = 3.7}, .length_m = 0.05, .width_m = 0.05}}},
      Rectangle(4, 5, 1.5));
  posted.StatesFor(300ms);
  EXPECT_THAT(posted.StatesFor(300ms), ElementsAre(kClear));
}

TEST(Zones, BlindConeIsNeverClearUnlessVouchedFor) {
  const Scene tall{.sensor = {.mount = {.position_m = {0, 0, 1.8}}}};
  ZonedRobot robot(tall, Rectangle(0.5, 5, 1), FixedSensor());
  EXPECT_THAT(robot.StatesFor(600ms), ElementsAre(kUnknown));
  EXPECT_NEAR(robot.latest().health.visibility[0].nearest_m, 1.8 / std::tan(Radians(15.0)), 0.2);

  ZonedRobot around(tall, Rectangle(-15, 15, 15), FixedSensor());
  EXPECT_THAT(around.StatesFor(400ms), ElementsAre(kUnknown));

  ZonedRobot low({}, Rectangle(2, 5, 1), FixedSensor());
  EXPECT_THAT(low.StatesFor(400ms), ElementsAre(kUnknown));
}

TEST(Zones, ZoneMayHoldTheVehicleItself) {
  PerceptionOptions options = StartingClear();
  options.lidars[0].segmenter.body.emplace_back(Eigen::Vector3f(-0.4, -0.3, 0),
                                                Eigen::Vector3f(0.4, 0.3, 0.4));
  ZonedRobot robot({.sensor = {.mount = {.position_m = {0, 0, 0.7}}}}, Rectangle(-1, 2, 1), options);
  robot.StatesFor(300ms);
  EXPECT_THAT(robot.StatesFor(300ms), ElementsAre(kClear));
}

TEST(Zones, SilentLidarOrSmokeLeavesNoneClear) {
  ZonedRobot robot({}, Rectangle(1, 6, 1));
  robot.StatesFor(400ms);
  ASSERT_EQ(robot.zone().state, kClear);
  robot.UnplugLidar();
  robot.StatesFor(140ms);
  EXPECT_THAT(robot.StatesFor(500ms), ElementsAre(kUnknown));
  EXPECT_THAT(robot.latest().free_range_m, testing::Each(0));

  ZonedRobot smoked({.air = {.plumes = {{.x_m = 4, .width_m = 3, .visibility_m = 1}}}}, Rectangle(1, 7, 1));
  EXPECT_FALSE(smoked.StatesFor(1s).contains(kClear));
}

TEST(Zones, UpdateKeepsTheTracksAndNeverShowsANewZoneFalselyClear) {
  ZonedRobot robot({.objects = {PersonAt(-4, 0), PersonAt(0, 3)}}, Rectangle(1, 3, 1));
  robot.StatesFor(530ms);
  const std::uint64_t id = TrackNear(robot.latest(), {-4, 0}).value_or(TrackReport{}).id;
  const Eigen::AlignedBox3f over_the_other(Eigen::Vector3f(-0.6, 2.4, 0), Eigen::Vector3f(0.6, 3.6, 2));
  robot.Send(
      ZonesUpdate{std::make_shared<ZonesAndBody>(ZonesAndBody{{Rectangle(-4.1, -1, 1)}, {over_the_other}})});
  EXPECT_FALSE(robot.StatesFor(2500ms).contains(kClear));
  EXPECT_THAT(robot.zone().track_ids, ElementsAre(id));
  const std::optional<TrackReport> masked = TrackNear(robot.latest(), {0, 3});
  EXPECT_TRUE(!masked || masked->unseen > 2s);  // No ray crosses the body to show that it has gone.
}

}  // namespace
}  // namespace lookout
