#include <gmock/gmock.h>

#include <algorithm>

#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

Scene PersonAhead() { return {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 3, .y_m = 1}}}}; }

float AzimuthDegrees(const SimulatedPacket& packet) {
  return static_cast<float>(std::to_integer<int>(packet.bytes[2]) +
                            256 * std::to_integer<int>(packet.bytes[3])) /
         100;
}

void DropEchoes(SimulatedPacket& packet) {
  for (std::ptrdiff_t block = 0; block < 12; ++block) {
    std::fill_n(packet.bytes.begin() + 100 * block + 4, 96, std::byte{0});
  }
}

TEST(Health, IsBlindFromTheStartUntilALidarIsHeard) {
  SimulatedRobot robot(PersonAhead());
  robot.UnplugLidar();
  int count = 0;
  robot.RunFor(1s, [&](const Snapshot& snapshot) {
    ++count;
    EXPECT_EQ(snapshot.health.status, Status::kBlind);
    EXPECT_TRUE(snapshot.health.reasons.Has(Reason::kNoData));
    EXPECT_FALSE(snapshot.received.has_value());
  });
  EXPECT_NEAR(count, 50, 1);
}

TEST(Health, IsNeverOkBeforeTheObstacleIsPublished) {
  SimulatedRobot robot(PersonAhead());
  robot.RunFor(500ms, [](const Snapshot& snapshot) {
    EXPECT_TRUE(snapshot.health.status != Status::kOk || TrackNear(snapshot, {3, 1}));
  });
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
  EXPECT_TRUE(robot.latest().health.observed.all());
}

TEST(Health, SilentLidarIsBlindSoonAndOkAgainWhenItIsBack) {
  for (const double rate_hz : {5.0, 10.0, 20.0}) {
    Scene scene = PersonAhead();
    scene.sensor.turn_rate_hz = rate_hz;
    SimulatedRobot robot(scene);
    robot.RunFor(500ms);
    robot.RunFor(500ms, [](const Snapshot& snapshot) { EXPECT_EQ(snapshot.health.status, Status::kOk); });

    robot.UnplugLidar();
    robot.RunFor(250ms);
    EXPECT_EQ(robot.latest().health.status, Status::kBlind) << rate_hz;
    EXPECT_TRUE(robot.latest().health.observed.none());
    robot.RunFor(2730ms);

    robot.PlugLidar();
    robot.RunFor(300ms, [](const Snapshot& snapshot) {
      EXPECT_TRUE(snapshot.health.status != Status::kOk || TrackNear(snapshot, {3, 1}));
    });
    EXPECT_EQ(robot.latest().health.status, Status::kOk) << rate_hz;
  }
}

TEST(Health, PacketsWithNoEchoesAreBlindNotClear) {
  SimulatedRobot robot(PersonAhead());
  robot.RunFor(500ms);
  robot.Tamper([](SimulatedPacket& packet) {
    DropEchoes(packet);
    return true;
  });
  robot.RunFor(200ms);
  EXPECT_EQ(robot.latest().health.status, Status::kBlind);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kNoReturns));
}

TEST(Health, SensorThatSeesNextToNothingIsBlind) {
  // Each gives the distance, in units of 2 mm, that a laser reports in place of the true one.
  const std::vector<std::function<int(int laser, int distance)>> faults{
      [](int laser, int distance) { return laser == 2 ? distance : 0; },      // One laser is left.
      [](int laser, int distance) { return laser % 2 == 1 ? distance : 0; },  // The upward ones are.
      [](int /*laser*/, int /*distance*/) { return 75; }};                    // A bag is over it.
  for (const auto& fault : faults) {
    SimulatedRobot robot({.objects = {{.length_m = 80, .width_m = 80, .height_m = 0.2F, .lift_m = 3}}});
    robot.Tamper([&](SimulatedPacket& packet) {
      for (int slot = 0; slot < 384; ++slot) {
        std::byte* const bytes = &packet.bytes[100 * (slot / 32) + 4 + 3 * (slot % 32)];
        const int distance =
            fault(slot % 16, std::to_integer<int>(bytes[0]) + 256 * std::to_integer<int>(bytes[1]));
        bytes[0] = static_cast<std::byte>(distance % 256);
        bytes[1] = static_cast<std::byte>(distance / 256);
      }
      return true;
    });
    robot.RunFor(400ms);
    EXPECT_EQ(robot.latest().health.status, Status::kBlind);
  }
}

TEST(Health, DirectionInWhichBeamsMeetOnlyTheCeilingIsNotObserved) {
  SimulatedRobot robot({.objects = {{.length_m = 80, .width_m = 80, .height_m = 0.2F, .lift_m = 4}},
                        .sensor = {.mount = {{0, 0, 1.5F}, 0, Radians(40.0F)}}});
  robot.RunFor(400ms);
  EXPECT_TRUE(robot.latest().health.observed[0]);
  EXPECT_FALSE(robot.latest().health.observed[180 / 5]);
}

TEST(Health, NamesTheDirectionsThatAreMissing) {
  SimulatedRobot robot(PersonAhead());
  // Clockwise, so this is the vehicle's right.
  robot.Tamper([](const SimulatedPacket& packet) {
    return AzimuthDegrees(packet) < 60 || AzimuthDegrees(packet) > 120;
  });
  robot.RunFor(1s);
  const Health& health = robot.latest().health;
  EXPECT_EQ(health.status, Status::kDegraded);
  EXPECT_TRUE(health.reasons.Has(Reason::kDirectionsMissing));
  EXPECT_FALSE(health.observed[270 / 5]);
  EXPECT_TRUE(health.observed[90 / 5]);
  EXPECT_NEAR(health.observed.count(), 60, 2);
  EXPECT_TRUE(TrackNear(robot.latest(), {3, 1}));
}

TEST(Health, NarrowGapIsShownButDegradesNothing) {
  SimulatedRobot robot(PersonAhead());
  robot.Tamper([](SimulatedPacket& packet) {
    if (AzimuthDegrees(packet) > 180 && AzimuthDegrees(packet) < 185) DropEchoes(packet);
    return true;
  });
  robot.RunFor(500ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
  EXPECT_FALSE(robot.latest().health.observed.all());
}

TEST(Health, SaysThatItIsStartingDuringTheFirstTurn) {
  SimulatedRobot robot(PersonAhead());
  robot.RunFor(50ms);
  EXPECT_EQ(robot.latest().health.status, Status::kBlind);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kStarting));
}

TEST(Health, TellsGarbageFromSilence) {
  SimulatedRobot robot(PersonAhead());
  robot.Tamper([](SimulatedPacket& packet) {
    std::ranges::fill(packet.bytes, std::byte{7});
    return true;
  });
  robot.RunFor(200ms);
  EXPECT_EQ(robot.latest().health.status, Status::kBlind);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kBadData));
  EXPECT_GT(robot.latest().health.lidars.at(0).packets.malformed, 100);
}

TEST(Health, HeadThatHasStoppedIsNotOk) {
  SimulatedRobot robot(PersonAhead());
  robot.RunFor(500ms);
  robot.Tamper([](SimulatedPacket& packet) {
    for (std::size_t block = 0; block < 12; ++block)
      packet.bytes[100 * block + 2] = packet.bytes[100 * block + 3] = std::byte{1};
    return true;
  });
  robot.RunFor(250ms);
  robot.RunFor(2s, [](const Snapshot& snapshot) { ASSERT_EQ(snapshot.health.status, Status::kBlind); });
}

}  // namespace
}  // namespace lookout
