#include <gmock/gmock.h>

#include <algorithm>
#include <limits>

#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// House fronts with gaps between them, posts and parked cars, along x.
std::vector<SceneObject> Street() {
  std::vector<SceneObject> objects;
  for (int block = -3; block < 9; ++block) {
    const double x_m = 17.0 * block + (block * block) % 5;
    for (const double side : {-1.0, 1.0}) {
      objects.push_back(
          {.motion = {.x_m = x_m + 4 * side, .y_m = 17 * side}, .length_m = 11, .width_m = 8, .height_m = 6});
      objects.push_back({.shape = Shape::kPole, .motion = {.x_m = x_m - 3 * side, .y_m = 10 * side}});
    }
    objects.push_back({.shape = Shape::kCar, .motion = {.x_m = x_m, .y_m = -8}});
  }
  return objects;
}

Scene Corridor() {
  return {.objects = {Wall({-200, -1.5}, {200, -1.5}),
                      Wall({-200, 1.5}, {200, 1.5}),
                      {.shape = Shape::kPole, .motion = {.x_m = 7, .y_m = 0.8}}},
          .vehicle = {.motion = {.vx_mps = 2}}};
}

PerceptionOptions WithSource(MotionSource source) {
  PerceptionOptions options;
  options.motion_source = source;
  return options;
}

std::ptrdiff_t MoverCount(const Snapshot& snapshot) {
  return std::ranges::count(snapshot.tracks, true, &TrackReport::moving);
}

// Sends the truth as odometry every 20 ms, in a frame of its own.
void DriveWithOdometry(SimulatedRobot& robot, Duration duration) {
  for (const Instant end = robot.now() + duration; robot.now() < end;) {
    const EgoState ego = robot.TruthAt(robot.now()).ego;
    robot.Send({.time = robot.now(),
                .arrival = robot.now(),
                .pose = PlanarPose{{100, -40}, 2} * ego.pose,
                .twist = {}});
    robot.RunFor(20ms);
  }
}

TEST(LidarOdometry, StartsAtAnySpeedInAnyDirectionAndTheStreetStandsStill) {
  for (const auto& [speed_mps, mount_yaw_deg] :
       {std::pair{0.0, 0.0F}, {1.0, 0.0F}, {12.0, 130.0F}, {28.0, 0.0F}}) {
    Scene scene{.objects = Street(), .vehicle = {.motion = {.vx_mps = speed_mps}}};
    scene.sensor.mount = {.position_m = {1, 0.3F, 1.6F}, .yaw_rad = Radians(mount_yaw_deg)};
    SimulatedRobot robot(scene, {});
    SCOPED_TRACE(speed_mps);
    robot.RunFor(400ms);
    std::ptrdiff_t movers = 0;
    std::ptrdiff_t tracks = 0;
    robot.RunFor(1s, [&](const Snapshot& snapshot) {
      EXPECT_NEAR(snapshot.ego.velocity_mps.x(), speed_mps, 0.2 + 0.02 * speed_mps);
      EXPECT_EQ(snapshot.health.status, Status::kOk);
      movers += MoverCount(snapshot);
      tracks += std::ssize(snapshot.tracks);
    });
    EXPECT_LT(movers, tracks / 50);
    const Snapshot& last = robot.latest();
    EXPECT_LT((last.ego.pose.position_m - robot.TruthAt(last.time).ego.pose.position_m).norm(),
              0.05 + 0.015 * speed_mps * 1.4);
    EXPECT_EQ(last.motion.reset_count, 0);
  }
}

TEST(LidarOdometry, PostKeepsItsPlaceThroughASharpTurnAndAWalkerKeepsTheirSpeed) {
  Scene scene{.objects = Street(),
              .vehicle = {.motion = {.path = {{0, 0}, {5, 0}, {5, 5}}, .speed_mps = 1.5}}};
  scene.objects.insert(scene.objects.begin(),
                       {{.shape = Shape::kPole, .motion = {.x_m = 3, .y_m = 2}},
                        {.shape = Shape::kPerson, .motion = {.x_m = 8, .y_m = -5, .vy_mps = 1.2}}});
  SimulatedRobot robot(scene, {});
  robot.RunFor(1s);
  robot.RunFor(5s, [&](const Snapshot& snapshot) {
    const Truth truth = robot.TruthAt(snapshot.time);
    EXPECT_FALSE(TrackNear(snapshot, truth.objects[0].box.centre_m, 0.25F).value().moving);
    EXPECT_LT((TrackNear(snapshot, truth.objects[1].box.centre_m).value().velocity_mps -
               truth.objects[1].velocity_mps)
                  .norm(),
              0.6);
  });
  const PlanarPose truth = robot.TruthAt(robot.latest().time).ego.pose;
  EXPECT_NEAR(Degrees(robot.latest().ego.pose.heading_rad), Degrees(truth.heading_rad), 0.5);
  EXPECT_LT((robot.latest().ego.pose.position_m - truth.position_m).norm(), 0.1);
}

TEST(LidarOdometry, IsNotDrawnAlongByTraffic) {
  Scene scene{.objects = Street()};
  for (const double x_m : {-14.0, -3.0, 8.0}) {
    scene.objects.push_back({.shape = Shape::kTruck, .motion = {.x_m = x_m, .y_m = 3.5, .vx_mps = 1}});
    scene.objects.push_back({.shape = Shape::kCar, .motion = {.x_m = x_m, .y_m = -3.5, .vx_mps = 1}});
  }
  SimulatedRobot robot(scene, {});
  robot.RunFor(3s);
  EXPECT_LT(robot.latest().ego.pose.position_m.norm(), 0.1);
}

TEST(LidarOdometry, CorridorIsUncertainAlongItselfAndItsPostDoesNotMove) {
  SimulatedRobot robot(Corridor(), {});
  robot.RunFor(400ms);
  robot.RunFor(3s, [](const Snapshot& snapshot) {
    ASSERT_TRUE(snapshot.health.reasons.Has(Reason::kMotionUncertain));
    EXPECT_EQ(MoverCount(snapshot), 0);
  });
  const Eigen::Matrix3d doubt = robot.latest().motion.twist_covariance;
  EXPECT_GT(doubt(0, 0), 4);
  EXPECT_LT(doubt(1, 1), 0.1);
  for (const TrackReport& track : robot.latest().tracks) EXPECT_GT(track.covariance(2, 2), 4);
}

TEST(LidarOdometry, OpenFieldIsUncertainAndOneCarDoesNotCarryItOff) {
  SimulatedRobot robot({.objects = {{.shape = Shape::kCar, .motion = {.x_m = 5, .y_m = 4, .vx_mps = 1}}}},
                       {});
  robot.RunFor(2s);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kMotionUncertain));
  EXPECT_LT(robot.latest().ego.pose.position_m.norm(), 0.05);
}

TEST(LidarOdometry, EvenlySpacedPostsNeverGiveAConfidentWrongSpeed) {
  Scene scene{.vehicle = {.motion = {.vx_mps = 14}}};
  for (int post = -50; post < 70; ++post) {
    for (const double y_m : {-4.0, 4.0})
      scene.objects.push_back(
          {.shape = Shape::kPole, .motion = {.x_m = 2.0 * post, .y_m = y_m}, .height_m = 1});
  }
  SimulatedRobot robot(scene, {});
  robot.RunFor(1500ms, [](const Snapshot& snapshot) {
    ASSERT_TRUE(!snapshot.motion.is_known || std::abs(snapshot.ego.velocity_mps.x() - 14) < 1);
  });
}

TEST(LidarOdometry, TwoThingsThatTravelAlongDoNotFixACorridor) {
  Scene scene = Corridor();
  scene.objects.resize(2);
  for (const double x_m : {-3.0, 4.0})
    scene.objects.push_back({.shape = Shape::kPole, .motion = {.x_m = x_m, .y_m = 0.3, .vx_mps = 2}});
  SimulatedRobot robot(scene, {});
  robot.RunFor(1s, [](const Snapshot& snapshot) { ASSERT_FALSE(snapshot.motion.is_known); });
}

TEST(LidarOdometry, FindsItselfAgainAfterAnOutageAndCountsTheReset) {
  SimulatedRobot robot(
      {.objects = Street(), .vehicle = {.motion = {.path = {{0, 0, 1.5}, {80, 0}}, .speed_mps = 4}}}, {});
  robot.RunFor(1s);
  robot.UnplugLidar();
  robot.RunFor(4s);
  robot.PlugLidar();
  robot.RunFor(1s);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
  EXPECT_NEAR(robot.latest().ego.velocity_mps.x(), robot.TruthAt(robot.now()).ego.velocity_mps.x(), 0.2);
  EXPECT_EQ(robot.latest().motion.reset_count, 1);
}

TEST(LidarOdometry, FindsItsPlaceAgainIfItBrakedDuringAShortOutage) {
  SimulatedRobot robot(
      {.objects = Street(), .vehicle = {.motion = {.path = {{0, 0}, {1.5, 0, 9}}, .speed_mps = 1}}}, {});
  robot.RunFor(1500ms);
  robot.UnplugLidar();
  robot.RunFor(1200ms);
  robot.PlugLidar();
  robot.RunFor(1s);
  EXPECT_NEAR(robot.latest().ego.pose.position_m.x(), 1.5, 0.1);
  EXPECT_EQ(robot.latest().motion.reset_count, 0);
}

TEST(LidarOdometry, WallsStayStraightAtSpeed) {
  Scene scene{.objects = Street(), .vehicle = {.motion = {.vx_mps = 20}}};
  scene.objects.insert(scene.objects.begin(),
                       {.motion = {.x_m = 21, .y_m = 2.5}, .length_m = 6, .width_m = 0.2F, .height_m = 2});
  SimulatedRobot robot(scene, {});
  robot.RunFor(1120ms);
  // Uncorrected, the 28 ms that the beam takes over it would add half a metre.
  const TrackReport wall =
      TrackNear(robot.latest(), robot.TruthAt(robot.latest().time).objects[0].box.centre_m, 1).value();
  const auto [rear, front] =
      std::ranges::minmax(wall.footprint, {}, [](const Eigen::Vector2f& corner) { return corner.x(); });
  EXPECT_NEAR(front.x() - rear.x(), 6, 0.2);
}

TEST(ExternalMotion, FixesACorridorAndFallsBackToTheLidarWhenItStops) {
  SimulatedRobot robot(Corridor(), WithSource(MotionSource::kExternal));
  DriveWithOdometry(robot, 1500ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
  EXPECT_EQ(robot.latest().motion.source, MotionSource::kExternal);
  EXPECT_NEAR(robot.latest().ego.pose.position_m.x(), 3, 0.1);
  EXPECT_EQ(MoverCount(robot.latest()), 0);

  robot.RunFor(500ms);
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kOdometryStale));
  EXPECT_EQ(robot.latest().motion.source, MotionSource::kLidar);
  EXPECT_NEAR(robot.latest().ego.pose.position_m.x(), 4, 0.15);

  DriveWithOdometry(robot, 500ms);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
  EXPECT_NEAR(robot.latest().ego.pose.position_m.x(), 5, 0.2);
}

TEST(ExternalMotion, FrozenEncoderIsContradictedAndMakesNoMover) {
  SimulatedRobot robot({.objects = Street(), .vehicle = {.motion = {.vx_mps = 2}}},
                       WithSource(MotionSource::kExternal));
  while (robot.now() < Instant(1500ms)) {
    robot.Send({.time = robot.now(), .arrival = robot.now(), .pose = {}, .twist = Twist::Zero()});
    robot.RunFor(20ms);
  }
  EXPECT_TRUE(robot.latest().health.reasons.Has(Reason::kMotionUncertain));
  EXPECT_GT(robot.latest().motion.twist_covariance(0, 0), 3);
  EXPECT_LT(MoverCount(robot.latest()), std::ssize(robot.latest().tracks) / 5);
}

TEST(ExternalMotion, IsIgnoredUnlessItIsTheSource) {
  SimulatedRobot robot(Corridor(), WithSource(MotionSource::kFixed));
  DriveWithOdometry(robot, 500ms);
  EXPECT_EQ(robot.latest().ego.pose.position_m.norm(), 0);
}

}  // namespace
}  // namespace lookout
