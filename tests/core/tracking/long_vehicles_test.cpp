#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr double kHalfTruckWidthM = 1.25;

SceneObject Truck(const Motion& motion, float length_m = 8.5F) {
  return {.shape = Shape::kTruck, .motion = motion, .length_m = length_m};
}

PerceptionOptions WithOdometry() {
  PerceptionOptions options;
  options.motion_source = MotionSource::kExternal;
  return options;
}

void Drive(SimulatedRobot& robot, Duration duration, const std::function<void(const Snapshot&)>& each = {}) {
  for (const Instant end = robot.now() + duration; robot.now() < end;) {
    robot.Send({robot.now(), robot.now(), robot.TruthAt(robot.now()).ego.pose, {}});
    robot.RunFor(20ms, each);
  }
}

const TrackReport& Largest(const Snapshot& snapshot) {
  return *std::ranges::max_element(snapshot.tracks, {},
                                   [](const TrackReport& track) { return track.box.length_m; });
}

struct Passing {
  std::string name;
  Shape shape;
  float length_m;
  double speed_mps;
  double gap_m;
  double robot_mps = 0;
};

class PassingVehicle : public testing::TestWithParam<Passing> {};

// From when its front is 2 m short of the sensor until its middle is well past.
TEST_P(PassingVehicle, HasItsVelocityAllTheWay) {
  const Passing& pass = GetParam();
  const double closing_mps = pass.speed_mps - pass.robot_mps;
  const double start_m = -std::copysign(pass.length_m / 2 + 2, closing_mps) - closing_mps;
  SceneObject vehicle =
      Truck({.x_m = start_m, .y_m = pass.gap_m + kHalfTruckWidthM, .vx_mps = pass.speed_mps}, pass.length_m);
  vehicle.shape = pass.shape;
  vehicle.width_m = 2 * kHalfTruckWidthM;
  vehicle.height_m = 3.2F;
  SimulatedRobot robot({.objects = {vehicle}, .vehicle = {.motion = {.vx_mps = pass.robot_mps}}},
                       WithOdometry());
  Drive(robot, 1s);

  double worst_mps = 0;
  Drive(robot, FromSeconds((0.8 * pass.length_m + 2) / std::abs(closing_mps)), [&](const Snapshot& snapshot) {
    ASSERT_FALSE(snapshot.tracks.empty());
    const Eigen::Vector2d velocity_mps = Largest(snapshot).velocity_mps.cast<double>();
    worst_mps = std::max(worst_mps, (velocity_mps - Eigen::Vector2d(pass.speed_mps, 0)).norm());
  });
  EXPECT_LT(worst_mps, 0.4 + 0.15 * std::abs(pass.speed_mps));
}

INSTANTIATE_TEST_SUITE_P(Simulated, PassingVehicle,
                         testing::Values(Passing{"Truck", Shape::kTruck, 8.5F, 2, 2.25},
                                         Passing{"FastTruck", Shape::kTruck, 8.5F, -10, 1.5},
                                         Passing{"CreepingTruck", Shape::kTruck, 8.5F, -1, 4, 1.5},
                                         Passing{"Bus", Shape::kBox, 12, 3, 1.5},
                                         Passing{"Trailer", Shape::kTruck, 16, -5, 6},
                                         Passing{"OvertakingTrailer", Shape::kTruck, 16, 7, 2.25, 1.5}),
                         [](const auto& each) { return each.param.name; });

TEST(LongVehicle, ThatStopsBesideTheSensorStandsAndMovesOnceItPullsAway) {
  SimulatedRobot robot({.objects = {Truck({.path = {{-6, 3.5}, {0, 3.5, 2}, {20, 3.5}}, .speed_mps = 3})}});
  const auto speed_mps = [&] { return robot.TruthAt(robot.now()).objects[0].velocity_mps.norm(); };
  robot.RunFor(1s);
  EXPECT_TRUE(Largest(robot.latest()).moving);
  while (speed_mps() > 0.1F) robot.RunFor(100ms);
  robot.RunFor(800ms);
  EXPECT_THAT(robot.latest().tracks, testing::Each(testing::Field(&TrackReport::moving, false)));
  while (speed_mps() < 1) robot.RunFor(100ms);
  robot.RunFor(800ms);
  EXPECT_TRUE(Largest(robot.latest()).moving);
}

TEST(LongVehicle, HasItsVelocityThroughABend) {
  SimulatedRobot robot({.objects = {Truck({.x_m = -5, .y_m = -7, .vx_mps = 4, .yaw_rate_radps = 0.3})}});
  robot.RunFor(1s);
  robot.RunFor(2s, [&](const Snapshot& snapshot) {
    ASSERT_LT((Largest(snapshot).velocity_mps - robot.TruthAt(snapshot.time).objects[0].velocity_mps).norm(),
              1);
  });
}

TEST(LongVehicle, SetsNoWallOrParkedVehicleInMotion) {
  SimulatedRobot robot({.objects = {Truck({.x_m = -8, .y_m = 3, .vx_mps = 6}),
                                    Truck({.x_m = 4, .y_m = 6.2}),
                                    {.shape = Shape::kCar, .motion = {.x_m = 13, .y_m = 5.8}},
                                    Wall({-20, -2}, {30, -2})},
                        .vehicle = {.motion = {.vx_mps = 1.5}}},
                       WithOdometry());
  Drive(robot, 4s, [](const Snapshot& snapshot) {
    for (const TrackReport& track : snapshot.tracks) {
      ASSERT_TRUE(!track.moving || std::abs(track.box.centre_m.y() - 3) < 1.5F)
          << track.box.centre_m.transpose();
    }
  });
}

struct Shadowed {
  std::string name;
  SceneObject standing;
  Shape passing;
  double speed_mps;
  std::string model = "vlp-16";
  float sensor_height_m = 1;
};

class BehindASlowVehicle : public testing::TestWithParam<Shadowed> {};

// The edge of the shadow goes at the vehicle's pace, and the vehicle's box may touch what stands there.
TEST_P(BehindASlowVehicle, NothingMovesWithTheShadow) {
  const Shadowed& scene = GetParam();
  const Motion motion{.x_m = scene.speed_mps > 0 ? -4.0 : 14.0, .y_m = 3.2, .vx_mps = scene.speed_mps};
  Scene world{.objects = {scene.standing, {.shape = scene.passing, .motion = motion}}};
  world.sensor.model = scene.model;
  world.sensor.mount.position_m.z() = scene.sensor_height_m;
  SimulatedRobot robot(world, WithOdometry());
  int moving_beside = 0;
  int moving_behind = 0;
  Drive(robot, 6500ms, [&](const Snapshot& snapshot) {
    for (const TrackReport& track : snapshot.tracks)
      (track.box.centre_m.y() < 4.4F ? moving_beside : moving_behind) += track.moving;
  });
  EXPECT_GT(moving_beside, 0);
  EXPECT_EQ(moving_behind, 0);
}

INSTANTIATE_TEST_SUITE_P(Simulated, BehindASlowVehicle,
                         testing::Values(Shadowed{"LongWall", Wall({-30, 4.8}, {30, 4.8}), Shape::kVan, 2},
                                         Shadowed{"ShortWall", Wall({-2, 4.8}, {12, 4.8}), Shape::kTruck, -2},
                                         Shadowed{"WallBehindWindows", Wall({-2, 4.8}, {12, 4.8}),
                                                  Shape::kVan, -2, "hdl-32e", 1.8F},
                                         Shadowed{"ParkedTruck", Truck({.x_m = 7, .y_m = 6}, 12), Shape::kVan,
                                                  2}),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace lookout
