#include <gmock/gmock.h>

#include <algorithm>

#include "core/motion/judged_drive.hpp"

namespace lookout {
namespace {

void ExpectNoMover(const Snapshot& snapshot) {
  EXPECT_EQ(std::ranges::count(snapshot.tracks, true, &TrackReport::moving), 0)
      << Seconds(snapshot.time.time_since_epoch());
}

// It waits three seconds, and then the traffic in each lane pulls away as one.
Scene Queue(Shape shape, const std::vector<double>& lanes_m, double speed_mps) {
  Scene scene{.objects = {{.shape = Shape::kPole, .motion = {.x_m = 3, .y_m = 1.5}},
                          {.shape = Shape::kPole, .motion = {.x_m = 14, .y_m = -9}},
                          {.shape = Shape::kSign, .motion = {.x_m = 15, .y_m = 8}},
                          {.shape = Shape::kTree, .motion = {.x_m = -14, .y_m = 10}},
                          Wall({-25, 14}, {-2, 14}),
                          Wall({24, -25}, {24, -6})}};
  for (const double y_m : lanes_m) {
    for (int place = -4; place < 3; ++place) {
      const double x_m = 11.0 * place + y_m;
      scene.objects.push_back(
          {.shape = shape, .motion = {.path = {{x_m, y_m, 3}, {x_m + 200, y_m}}, .speed_mps = speed_mps}});
    }
  }
  return scene;
}

TEST(HardMotion, StandsWhileAQueuePullsAway) {
  for (const Scene& scene : {Queue(Shape::kTruck, {-3.5}, 2), Queue(Shape::kTruck, {-3.5, 4}, 1),
                             Queue(Shape::kCar, {-3, 3.5}, 1.5)}) {
    JudgedDrive drive(scene);
    drive.RunUntil(9);
    EXPECT_LT(drive.tally().worst_error_m, 0.15);
    EXPECT_EQ(drive.tally().unflagged, 0);
  }
}

TEST(HardMotion, StartsAfterALongWait) {
  JudgedDrive drive(
      {.objects = WalledYard(), .vehicle = {.motion = {.path = {{0, 0, 7}, {12, 0}}, .speed_mps = 1}}});
  drive.RunUntil(6, [](const Snapshot& snapshot) {
    if (Seconds(snapshot.time.time_since_epoch()) > 1.5) {
      ASSERT_EQ(snapshot.ego.velocity_mps.norm(), 0);
    }
  });
  drive.RunUntil(10);
  EXPECT_LT(drive.tally().worst_error_m, 0.15);
  EXPECT_EQ(drive.tally().uncertain, 0);
}

TEST(HardMotion, StartsThoughAWideTrailerKeepsItsPlaceBehindIt) {
  Scene scene{.objects = WalledYard(), .vehicle = {.motion = {.path = {{0, 0, 2}, {15, 0}}, .speed_mps = 1}}};
  scene.sensor.mount.position_m.z() = 1.8F;
  scene.objects.push_back({.motion = {.path = {{-6, 0, 2}, {9, 0}}, .speed_mps = 1},
                           .length_m = 6,
                           .width_m = 3,
                           .height_m = 2.5F});
  JudgedDrive drive(scene);
  drive.RunUntil(5);
  EXPECT_LT(drive.tally().worst_error_m, 0.15);
}

TEST(HardMotion, KeepsItsAttitudeOverTheLipOfASteepRampDown) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    Scene scene{.objects = WalledYard(), .vehicle = {.motion = {.vx_mps = 1.5}}, .seed = seed};
    scene.sensor.mount.position_m.z() = 0.6F;
    scene.ground.patches = {{.x_m = 14,
                             .heading_rad = Radians(180.0F),
                             .length_m = 18,
                             .width_m = 14,
                             .height_m = -3,
                             .rise_m = 3}};
    JudgedDrive drive(scene);
    drive.RunUntil(6);
    EXPECT_NEAR(drive.latest().space.pitch_rad, std::atan(3.0 / 18), Radians(1.5)) << seed;
  }
}

TEST(HardMotion, AnOutageWhileItRocksLeavesItTiltedByLittleMoreThanItRocks) {
  JudgedDrive drive({.objects = WalledYard(),
                     .vehicle = {.motion = {.vx_mps = 1.5}, .pitch_amplitude_rad = Radians(4.0F)}});
  drive.RunUntil(3);
  drive.Tamper([](Simulation::Reading& /*reading*/) { return false; });
  drive.RunUntil(6);
  drive.Tamper({});
  drive.RunUntil(8);
  EXPECT_TRUE(drive.latest().motion.is_known);
  EXPECT_NEAR(drive.latest().space.pitch_rad, 0, Radians(6.0));
}

TEST(HardMotion, NothingMovesInATurnOf180DegreesASecondThatIsReachedInAQuarterSecond) {
  JudgedDrive drive({.objects = WalledYard()});
  drive.RunUntil(2);
  for (int step = 1; step <= 300; ++step) {
    const double share = std::clamp(std::min(step, 225 - step) / 25.0, 0.0, 1.0);
    drive.vehicle().Drive(drive.now_s(), {0, 0, share * Radians(180.0)});
    drive.RunUntil(2 + step * 0.01, ExpectNoMover);
  }
  const double turned_rad = drive.vehicle().StateAt(drive.now_s()).pose.heading_rad;
  EXPECT_NEAR(Degrees(WrapAngle(drive.latest().ego.pose.heading_rad - turned_rad)), 0, 0.5);
  EXPECT_EQ(drive.tally().resets, 0);
}

TEST(HardMotion, FollowsTurnsThatBeginAndEndAtAStroke) {
  JudgedDrive drive({.objects = WalledYard()});
  drive.RunUntil(1);
  for (int step = 0; step < 24; ++step) {
    drive.vehicle().Drive(drive.now_s(), {1, 0, step % 2 * Radians(130.0)});
    drive.RunUntil(drive.now_s() + 0.27);
  }
  EXPECT_EQ(drive.tally().resets + drive.tally().uncertain, 0);
  EXPECT_LT(drive.tally().worst_error_m, 0.15);
}

TEST(HardMotion, NothingMovesWhileItPitchesByEightDegrees) {
  for (const double speed_mps : {0.0, 1.5}) {
    JudgedDrive drive({.objects = WalledYard(),
                       .vehicle = {.motion = {.vx_mps = speed_mps}, .pitch_amplitude_rad = Radians(8.0F)}});
    drive.RunUntil(1.5);
    drive.RunUntil(5, [](const Snapshot& snapshot) {
      ExpectNoMover(snapshot);
      EXPECT_FALSE(snapshot.health.reasons.Has(Reason::kMountMismatch));
    });
    EXPECT_LT(drive.tally().worst_error_m, 0.15);
  }
}

TEST(HardMotion, ReportsItsHeightAndPitchOnARamp) {
  Scene scene{.objects = WalledYard(), .vehicle = {.motion = {.vx_mps = 1.5}}};
  scene.ground.patches = {{.x_m = 10, .length_m = 12, .width_m = 3, .rise_m = 1.2F}};
  JudgedDrive drive(scene);
  drive.RunUntil(
      6, [](const Snapshot& snapshot) { EXPECT_FALSE(snapshot.health.reasons.Has(Reason::kMountMismatch)); });
  EXPECT_NEAR(drive.latest().space.height_m, drive.vehicle().PoseAt(drive.now_s()).translation().z(), 0.08);
  EXPECT_NEAR(drive.latest().space.pitch_rad, -std::atan(0.1), Radians(1.0));
}

TEST(HardMotion, KeepsItsPlaceRoundRacks) {
  Scene scene{.objects = {Wall({-5, -4}, {20, -4}), Wall({20, -4}, {20, 10}), Wall({20, 10}, {-5, 10}),
                          Wall({-5, 10}, {-5, -4})},
              .vehicle = {.motion = {.path = {{2, 0}, {16, 0}, {16, 5.4}, {0, 5.4}, {0, 0}},
                                     .speed_mps = 1.5,
                                     .loop = true}}};
  scene.sensor.mount.position_m = {0.35F, 0, 0.45F};
  for (const double y_m : {-2.05, 2.05, 3.35, 7.45})
    scene.objects.push_back({.shape = Shape::kRack, .motion = {.x_m = 8, .y_m = y_m}, .length_m = 10.8F});
  scene.objects.push_back({.shape = Shape::kPerson, .motion = {.path = {{13, -1}, {3, -1}}, .loop = true}});
  JudgedDrive drive(scene);
  drive.RunUntil(18);
  EXPECT_LT(drive.tally().worst_error_m, 0.05);
  EXPECT_EQ(drive.tally().resets + drive.tally().uncertain, 0);
  EXPECT_GT(drive.tally().within_bound, 0.98 * drive.tally().snapshots);
}

}  // namespace
}  // namespace lookout
