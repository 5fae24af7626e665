#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "core/smoke/visibility_meter.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/property.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

struct Echo {
  float bearing_deg = 0;  // Counter-clockwise, from -180 to 180.
  int laser = 0;
  float range_m = 0;
  int intensity = 0;
};

void SetIntensity(SimulatedPacket& packet, std::size_t slot, std::size_t intensity) {
  packet.bytes[100 * (slot / 32) + 6 + 3 * (slot % 32)] = static_cast<std::byte>(intensity);
}

// Lets `change` rewrite each echo of a VLP-16.
void RewriteEchoes(SimulatedRobot& robot, std::function<void(Echo&)> change) {
  robot.Tamper([change = std::move(change)](SimulatedPacket& packet) {
    constexpr float kUnitM = 0.002F;
    const auto word = [&](std::size_t at) {
      return std::to_integer<int>(packet.bytes[at]) + 256 * std::to_integer<int>(packet.bytes[at + 1]);
    };
    for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
      const std::size_t block = 100 * (slot / 32);
      const std::size_t at = block + 4 + 3 * (slot % 32);
      const float azimuth_deg = static_cast<float>(word(block + 2)) / 100 + (slot % 32 < 16 ? 0 : 0.2F);
      Echo echo{std::remainder(-azimuth_deg, 360.0F), static_cast<int>(slot % 16),
                static_cast<float>(word(at)) * kUnitM, std::to_integer<int>(packet.bytes[at + 2])};
      change(echo);
      const auto units = std::lround(echo.range_m / kUnitM);
      packet.bytes[at] = static_cast<std::byte>(units);
      packet.bytes[at + 1] = static_cast<std::byte>(units >> 8);
      SetIntensity(packet, slot, echo.intensity);
    }
    return true;
  });
}

void ExpectNoSmoke(const Snapshot& snapshot) { EXPECT_FALSE(snapshot.health.reasons.Has(Reason::kObscured)); }

TEST(ClearAir, OpenSkyIsNotSmokeAndTheRangeIsWhatReturnsProve) {
  SimulatedRobot robot({.objects = {Wall({6, -3}, {6, 3})}});
  robot.RunFor(400ms, ExpectNoSmoke);
  const Health& health = robot.latest().health;
  EXPECT_EQ(health.status, Status::kOk);
  EXPECT_NEAR(health.visibility[0].range_m, 5.9, 0.2);
  EXPECT_GT(health.visibility[kDirectionCount / 2].range_m, 15);
  for (const DirectionSight& sight : health.visibility) EXPECT_EQ(sight.density, 0);
}

TEST(ClearAir, ADropInTheGroundIsUnknownButNotSmoke) {
  SimulatedRobot robot({});
  robot.RunFor(300ms);
  RewriteEchoes(robot, [](Echo& echo) {
    if (std::abs(echo.bearing_deg) < 30) echo.range_m = 0;
  });
  robot.RunFor(400ms, ExpectNoSmoke);
  EXPECT_FALSE(robot.latest().health.observed[0]);
  EXPECT_EQ(robot.latest().health.visibility[0].range_m, 0);
}

TEST(ClearAir, ADirtyWindowStaysUnknownForAsLongAsItIsDirty) {
  SimulatedRobot robot({.objects = {Wall({6, -9}, {6, 9})}});
  robot.RunFor(300ms);
  RewriteEchoes(robot, [dice = std::minstd_rand(1)](Echo& echo) mutable {
    if (std::abs(echo.bearing_deg) < 20 && dice() % 8 != 0) echo.range_m = 0;
  });
  robot.RunFor(3s);
  EXPECT_EQ(robot.latest().health.status, Status::kDegraded);
  EXPECT_FALSE(robot.latest().health.observed[0]);
  robot.PlugLidar();
  robot.RunFor(300ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(ClearAir, AWindowThatDirtiesSlowlyIsNoticedToo) {
  VisibilityMeter meter;
  WedgeNumber number = 0;
  for (int turn = 0; turn < 1000; ++turn) {
    const int count = std::min(100, 105 - turn / 10);
    for (int i = 0; i < kWedgeCount; ++i)
      meter.Add(number++, {.solid_count = count, .downward_count = count}, false);
    if (count >= 20) {
      ASSERT_TRUE(meter.At(0).is_clear()) << turn;
    }
  }
  EXPECT_FALSE(meter.At(0).is_clear());
}

// A net is thin, and a hedge deep. Either gives sparse, weak echoes, in the same places on every turn.
TEST(ClearAir, ANetOrAHedgeOfWeakEchoesStaysAnObstacle) {
  for (const float depth_m : {0.0F, 0.2F, 0.6F}) {
    SimulatedRobot robot({});
    RewriteEchoes(robot, [&](Echo& echo) {
      std::mt19937 leaf(16 * static_cast<int>(2 * echo.bearing_deg + 360) + echo.laser);
      if (std::abs(echo.bearing_deg) > 15 || leaf() % 3 != 0) return;
      const float range_m = 4 + depth_m * static_cast<float>(leaf() % 100) / 100;
      if (echo.range_m == 0 || echo.range_m > range_m) echo = {.range_m = range_m, .intensity = 1};
    });
    robot.RunFor(400ms);
    robot.RunFor(400ms, [&](const Snapshot& snapshot) {
      ExpectNoSmoke(snapshot);
      EXPECT_TRUE(TrackNear(snapshot, {4.2F, 0}, 1)) << depth_m;
    });
  }
}

TEST(ClearAir, WhatIsAsDarkAsSmokeIsPublishedWhereverItStands) {
  ExpectProperty(
      [] {
        const Shape shape = *rc::gen::element(Shape::kPerson, Shape::kLyingPerson, Shape::kCar, Shape::kPole,
                                              Shape::kCyclist);
        const float x_m = static_cast<float>(*rc::gen::inRange(40, 100)) / 10;
        const double heading_rad = *rc::gen::inRange(0, 31) / 10.0;
        SimulatedRobot robot(
            {.objects = {{.shape = shape, .motion = {.x_m = x_m, .heading_rad = heading_rad}}}});
        robot.Tamper([](SimulatedPacket& packet) {
          for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
            if (packet.hits[slot] == 0) SetIntensity(packet, slot, 1);
          }
          return true;
        });
        robot.RunFor(350ms);
        RC_ASSERT(TrackNear(robot.latest(), {x_m, 0}, shape == Shape::kCar ? 2.3F : 0.8F).has_value());
        RC_ASSERT(!robot.latest().health.reasons.Has(Reason::kObscured));
      },
      15);
}

TEST(ClearAir, ADarkBushStaysAndOneAsFaintAsSmokeIsAtWorstUnknown) {
  for (const unsigned brightest : {1U, 10U}) {
    SimulatedRobot robot({.objects = {{.shape = Shape::kBush, .motion = {.x_m = 6}}}});
    robot.Tamper([&, dice = std::minstd_rand(1)](SimulatedPacket& packet) mutable {
      for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
        if (packet.hits[slot] == 0) SetIntensity(packet, slot, 1 + dice() % brightest);
      }
      return true;
    });
    robot.RunFor(450ms);
    const bool is_unknown =
        !robot.latest().health.observed[0] && robot.latest().health.visibility[0].range_m < 6;
    EXPECT_TRUE((brightest == 1 && is_unknown) || TrackNear(robot.latest(), {5.7F, 0}, 0.8F).has_value());
  }
}

TEST(ClearAir, ASmallSootyBushIsPublishedOrItsDirectionIsUnknown) {
  const SceneObject bush{.shape = Shape::kBush,
                         .motion = {.x_m = 6, .y_m = 0.26},
                         .length_m = 0.7F,
                         .width_m = 0.7F,
                         .height_m = 0.8F,
                         .reflectivity = 0.01F};
  SimulatedRobot robot({.objects = {bush}});
  robot.RunFor(200ms);
  robot.RunFor(800ms, [](const Snapshot& snapshot) {
    EXPECT_TRUE(TrackNear(snapshot, {5.9F, 0.26F}) ||
                (!snapshot.health.observed[0] && snapshot.health.visibility[0].range_m < 6));
  });
}

TEST(ClearAir, ASensorThatReportsNoIntensityLosesNothing) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kBush, .motion = {.x_m = 4, .vy_mps = 1}, .lift_m = 1}}});
  RewriteEchoes(robot, [](Echo& echo) { echo.intensity = 0; });
  robot.RunFor(500ms, ExpectNoSmoke);
  EXPECT_TRUE(TrackNear(robot.latest(), {3.7F, 0.5F}, 1));
}

}  // namespace
}  // namespace lookout
