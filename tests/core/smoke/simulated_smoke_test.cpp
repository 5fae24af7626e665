#include <gtest/gtest.h>

#include <algorithm>

#include "support/property.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(SimulatedSmoke, APersonBehindAPlumeIsPublishedFromTheLastEchoAndThePlumeIsNot) {
  SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5}, .reflectivity = 0.5F}},
                        .sensor = {.return_mode = ReturnMode::kDual},
                        .air = {.plumes = {{.x_m = 3, .vy_mps = 0.2F, .width_m = 2.5F, .visibility_m = 6}}}});
  robot.RunFor(500ms);
  robot.RunFor(500ms, [](const Snapshot& snapshot) {
    EXPECT_TRUE(TrackNear(snapshot, {5, 0}));
    for (const TrackReport& track : snapshot.tracks)
      EXPECT_TRUE(track.box.centre_m.x() > 4.5 || track.age < 400ms);
    EXPECT_TRUE(snapshot.health.observed[kDirectionCount / 2]);
  });
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kObscured));
  EXPECT_GT(robot.latest().health.visibility[0].density, 0.1);
}

TEST(SimulatedSmoke, SomebodyHiddenBySmokeCoastsAndKeepsTheirId) {
  const Plume puff{.x_m = 4, .width_m = 4, .visibility_m = 0.7F, .spell = {1.5, 5, 0.3}};
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 8}}}, .air = {.plumes = {puff}}});
  robot.RunFor(1400ms);
  const std::uint64_t id = TrackNear(robot.latest(), {8, 0}).value_or(TrackReport{}).id;
  ASSERT_GT(id, 0);
  Duration longest_unseen{};
  robot.RunFor(4600ms, [&](const Snapshot& snapshot) {
    const TrackReport track = TrackNear(snapshot, {8, 0}).value_or(TrackReport{});
    ASSERT_EQ(track.id, id);
    longest_unseen = std::max(longest_unseen, track.unseen);
    EXPECT_FALSE(track.unseen > 500ms && snapshot.health.observed[0] &&
                 snapshot.health.observed[kDirectionCount - 1]);
  });
  EXPECT_GT(longest_unseen, 3s);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(SimulatedSmoke, ASensorInsideThickSmokeIsBlindAndSeesAgainAfterIt) {
  SimulatedRobot robot(
      {.air = {.plumes = {{.width_m = 14, .height_m = 8, .visibility_m = 1, .spell = {0.5, 2, 0.3}}}}});
  robot.RunFor(1500ms);
  EXPECT_EQ(robot.latest().health.status, Status::kBlind);
  for (const DirectionSight& sight : robot.latest().health.visibility) EXPECT_LT(sight.range_m, 3);
  robot.RunFor(1500ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(SimulatedSmoke, BeamsThatPassOverALowPlumeProveNothingAboutWhoIsBehindIt) {
  SimulatedRobot robot({.objects = {Wall({30, -10}, {30, 10}, 10)},
                        .sensor = {.mount = {.position_m = {0, 0, 0.5F}}},
                        .air = {.plumes = {{.x_m = 14, .height_m = 2.2F, .visibility_m = 1}}}});
  robot.RunFor(400ms);
  EXPECT_LT(robot.latest().health.visibility[0].range_m, 15);
  EXPECT_GT(robot.latest().health.visibility[DirectionOf(Radians(16.0F))].range_m, 25);
}

// Whatever the air, and however dark the clothes.
TEST(SimulatedSmoke, APersonIsPublishedOrTheirPlaceIsUnknown) {
  ExpectProperty(
      [] {
        const auto tenths = [](int least, int most) {
          return static_cast<float>(*rc::gen::inRange(least, most)) / 10;
        };
        const float x_m = tenths(15, 90);
        Scene scene{.objects = {{.shape = Shape::kPerson,
                                 .motion = {.x_m = x_m, .y_m = x_m * std::tan(MiddleBearingRad(0))},
                                 .reflectivity = *rc::gen::element(0.02F, 0.1F, 0.5F)}},
                    .seed = *rc::gen::arbitrary<std::uint16_t>()};
        scene.air.plumes = {{.particles = *rc::gen::element(Particles::kSmoke, Particles::kDust),
                             .x_m = tenths(10, 90),
                             .visibility_m = tenths(5, 150)}};
        scene.air.snow = *rc::gen::element(0.0F, 0.08F);
        SimulatedRobot robot(scene);
        robot.RunFor(350ms);
        const bool is_unknown = robot.latest().health.visibility[0].range_m < x_m;
        RC_ASSERT(is_unknown ||
                  TrackNear(robot.latest(), {x_m, scene.objects[0].motion.y_m}, 0.7F).has_value());
      },
      12);
}

}  // namespace
}  // namespace lookout
