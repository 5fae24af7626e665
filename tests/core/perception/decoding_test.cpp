#include <gtest/gtest.h>

#include <algorithm>

#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(Decoding, AWalkerKeepsIdAndVelocityThroughTheTopOfTheHour) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4, .y_m = -1, .vy_mps = 1}}}});
  robot.Tamper([](SimulatedPacket& packet) {
    RawPacket raw(packet.bytes);
    raw.set_stamp_us((raw.stamp_us() + kStampsPerHour - 1'500'000) % kStampsPerHour);
    std::ranges::copy(raw.bytes(), packet.bytes.begin());
    return true;
  });
  robot.RunFor(1s);
  const auto id = TrackNear(robot.latest(), {4, 0}).value().id;
  robot.RunFor(1s, [&](const Snapshot& snapshot) {
    const TrackReport walker = TrackNear(snapshot, {4, 0.5F}, 1).value();
    EXPECT_EQ(walker.id, id);
    EXPECT_NEAR(walker.velocity_mps.y(), 1, 0.3);
    EXPECT_EQ(snapshot.health.status, Status::kOk);
  });
}

TEST(Decoding, EveryModelAndReturnModeShowsOnePersonInTheRightPlace) {
  for (const char* model : {"puck-hi-res", "vlp-32c", "vls-128"}) {
    for (const ReturnMode mode : {ReturnMode::kStrongest, ReturnMode::kDual}) {
      SCOPED_TRACE(model);
      SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 10}}},
                            .sensor = {.model = model, .return_mode = mode}});
      robot.RunFor(300ms);
      EXPECT_EQ(robot.latest().tracks.size(), 1);
      EXPECT_TRUE(TrackNear(robot.latest(), {10, 0}, 0.25F));
      EXPECT_EQ(robot.latest().health.status, Status::kOk);
    }
  }
}

TEST(Decoding, AContradictedModelIsBlindAndNamed) {
  PerceptionOptions options = FixedSensor();
  options.lidars[0].decoder.model = "vlp-16";
  SimulatedRobot robot({.objects = {Wall({10, -5}, {10, 5})}, .sensor = {.model = "vlp-32c"}}, options);
  robot.RunFor(300ms);
  const Health& health = robot.latest().health;
  EXPECT_TRUE(robot.latest().tracks.empty());
  EXPECT_EQ(health.status, Status::kBlind);
  EXPECT_TRUE(health.reasons.Has(Reason::kWrongModel));
  EXPECT_EQ(health.lidars.at(0).refusal.seen, "vlp-32c");
}

}  // namespace
}  // namespace lookout
