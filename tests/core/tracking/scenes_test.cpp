#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::SizeIs;

SceneObject Walker(double x_m, double y_m, double vx_mps, double vy_mps) {
  return {.shape = Shape::kPerson, .motion = {.x_m = x_m, .y_m = y_m, .vx_mps = vx_mps, .vy_mps = vy_mps}};
}

SceneObject Standing(Shape shape, double x_m, double y_m, double heading_rad = 0) {
  return {.shape = shape, .motion = {.x_m = x_m, .y_m = y_m, .heading_rad = heading_rad}};
}

// The ids of the tracks that were found at each object's true place; 0 stands for none.
using IdsByObject = std::map<ObjectId, std::set<std::uint64_t>>;

IdsByObject FollowIds(const Scene& scene, Duration duration) {
  SimulatedRobot robot(scene);
  robot.RunFor(500ms);
  IdsByObject ids;
  robot.RunFor(duration, [&](const Snapshot& snapshot) {
    for (const TrueObject& object : robot.TruthAt(snapshot.time).objects) {
      const auto track = TrackNear(snapshot, object.box.centre_m, 0.6F);
      ids[object.id].insert(track ? track->id : 0);
    }
  });
  return ids;
}

void ExpectOneIdEach(const IdsByObject& ids, int object_count) {
  std::set<std::uint64_t> all{0};
  for (ObjectId object = 0; object < object_count; ++object) {
    EXPECT_THAT(ids.at(object), SizeIs(1)) << "object " << object;
    all.insert(*ids.at(object).begin());
  }
  EXPECT_THAT(all, SizeIs(object_count + 1));
}

TEST(TrackedScene, AWalkerHasTheirVelocityWhicheverWayTheyGo) {
  for (const Eigen::Vector2f& velocity_mps :
       {Eigen::Vector2f(0, 1.4F), {1.4F, 0}, {-1.4F, 0}, {0.4F, -0.4F}}) {
    SimulatedRobot robot({.objects = {Walker(7, -0.5, velocity_mps.x(), velocity_mps.y())}});
    robot.RunFor(1200ms);
    ASSERT_THAT(robot.latest().tracks, SizeIs(1));
    const TrackReport& track = robot.latest().tracks[0];
    EXPECT_EQ(track.id, 1U);
    EXPECT_TRUE(track.moving);
    EXPECT_LT((track.velocity_mps - velocity_mps).norm(), 0.3) << velocity_mps.transpose();
  }
}

// The beam meets the walker first, in a sweep that does not hold the crate.
TEST(TrackedScene, AWalkerDoesNotTakeTheTrackOfACrateNearby) {
  const SceneObject crate{
      .motion = {.x_m = 3, .y_m = -1.4}, .length_m = 0.3F, .width_m = 1.5F, .height_m = 0.75F};
  for (const double y_m : {0.4, 0.7, 1.0}) {
    SceneObject walker = Walker(1.8, y_m, 0, -0.4);
    walker.appear_s = 0.05;
    SimulatedRobot robot({.objects = {crate, walker}, .sensor = {.mount = {.position_m = {0, 0, 0.6F}}}});
    std::set<std::uint64_t> ids;
    robot.RunFor(500ms, [&](const Snapshot& snapshot) {
      if (const auto track = TrackNear(snapshot, {2.9F, -1.4F}, 0.5F)) ids.insert(track->id);
    });
    EXPECT_THAT(ids, SizeIs(1)) << y_m;
  }
}

TEST(TrackedScene, ACarHasItsVelocityAsItComesPassesAndLeaves) {
  SimulatedRobot robot({.objects = {{.shape = Shape::kCar, .motion = {.x_m = -22, .y_m = 4, .vx_mps = 12}}}});
  robot.RunFor(700ms);
  std::set<std::uint64_t> ids;
  robot.RunFor(2500ms, [&](const Snapshot& snapshot) {
    const auto track = TrackNear(snapshot, robot.TruthAt(snapshot.time).objects[0].box.centre_m, 2.5F);
    ASSERT_TRUE(track);
    ids.insert(track->id);
    EXPECT_LT((track->velocity_mps - Eigen::Vector2f(12, 0)).norm(), 2);
  });
  EXPECT_THAT(ids, SizeIs(1));
}

TEST(TrackedScene, ACarHasItsVelocityThroughABend) {
  SimulatedRobot robot({.objects = {{.shape = Shape::kCar,
                                     .motion = {.x_m = 6, .y_m = -8, .vx_mps = 6, .yaw_rate_radps = 0.5}}}});
  robot.RunFor(1500ms);
  double error_mps = 0;
  int count = 0;
  robot.RunFor(2s, [&](const Snapshot& snapshot) {
    const TrueObject car = robot.TruthAt(snapshot.time).objects[0];
    const auto track = TrackNear(snapshot, car.box.centre_m, 1.5F);
    ASSERT_TRUE(track);
    error_mps += (track->velocity_mps - car.velocity_mps).norm();
    ++count;
  });
  EXPECT_LT(error_mps / count, 0.7);
}

TEST(TrackedScene, ATrailerCloseByIsCoveredFromEndToEnd) {
  SimulatedRobot robot({.objects = {Wall({-6, 1.6}, {6, 1.6})}});
  robot.RunFor(300ms);
  robot.RunFor(500ms, [](const Snapshot& snapshot) {
    for (int step = -11; step <= 11; ++step) {
      const float x_m = 0.5F * step;
      ASSERT_TRUE(std::ranges::any_of(snapshot.tracks, [&](const TrackReport& track) {
        Eigen::AlignedBox2f area_m;
        for (const Eigen::Vector2f& corner_m : track.footprint) area_m.extend(corner_m);
        return area_m.exteriorDistance(Eigen::Vector2f(x_m, 1.5F)) < 0.15F;
      })) << x_m;
    }
  });
}

TEST(TrackedScene, SomeoneWhoStandsFromTheStartIsTrackedAndSoIsOneWhoPassesBehindThem) {
  SimulatedRobot robot({.objects = {Standing(Shape::kPerson, 2.5, 0), Walker(4, -2, 0, 1.4)}});
  const auto ids_after = [&](Duration duration) {
    robot.RunFor(duration);
    std::vector<std::uint64_t> ids;
    for (const TrueObject& object : robot.TruthAt(robot.latest().time).objects) {
      ids.push_back(TrackNear(robot.latest(), object.box.centre_m).value_or(TrackReport{}).id);
    }
    return ids;
  };
  const std::vector<std::uint64_t> at_first = ids_after(200ms);
  EXPECT_THAT(at_first, testing::UnorderedElementsAre(1, 2));
  EXPECT_EQ(ids_after(2500ms), at_first);
}

TEST(TrackedScene, SomeoneWhoWalksAndThenStandsForAMinuteByAPostStaysAPedestrian) {
  const SceneObject person{.shape = Shape::kPerson, .motion = {.path = {{5, -7}, {5, 0}}}};
  SimulatedRobot robot({.objects = {person, Standing(Shape::kPole, 5, 0.5)}});
  robot.RunFor(4s);
  std::set<std::uint64_t> ids;
  robot.RunFor(61s, [&](const Snapshot& snapshot) {
    const auto track = TrackNear(snapshot, robot.TruthAt(snapshot.time).objects[0].box.centre_m);
    ids.insert(track && track->kind == Kind::kPedestrian ? track->id : 0);
  });
  EXPECT_THAT(ids, testing::ElementsAre(testing::Gt(0U)));
}

// The lowest beam passes over their head within 1.3 m of the mast.
TEST(TrackedScene, SomeoneWhoWalksUnderTheLowestBeamCoastsAndKeepsTheirId) {
  const Scene scene{.objects = {Walker(-5, 0.8, 1.4, 0)}, .sensor = {.mount = {.position_m = {0, 0, 2.1F}}}};
  ExpectOneIdEach(FollowIds(scene, 6s), 1);
}

TEST(TrackedScene, ATruckThatCreepsByAtArmsLengthMoves) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kTruck, .motion = {.x_m = -2, .y_m = 2.8, .vx_mps = 1}}}});
  robot.RunFor(1s);
  robot.RunFor(2s, [](const Snapshot& snapshot) {
    EXPECT_THAT(snapshot.tracks, testing::Contains(testing::Field(&TrackReport::moving, true)));
  });
}

TEST(TrackedScene, SomeoneWhoStopsStandsAndMovesOnUnderOneId) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kPerson, .motion = {.path = {{5, -2}, {5, 0, 2.5}, {5, 5}}}}}});
  robot.RunFor(3500ms);
  ASSERT_THAT(robot.latest().tracks, SizeIs(1));
  EXPECT_FALSE(robot.latest().tracks[0].moving);
  EXPECT_TRUE(robot.latest().tracks[0].velocity_mps.isZero(0));
  robot.RunFor(2500ms);
  ASSERT_THAT(robot.latest().tracks, SizeIs(1));
  EXPECT_TRUE(robot.latest().tracks[0].moving);
  EXPECT_EQ(robot.latest().tracks[0].id, 1U);
}

TEST(TrackedScene, TwoWhoCrossByAPostKeepTheirIds) {
  const Scene scene{
      .objects = {Walker(5, -3, 0, 1.4), Walker(6, 3, 0, -1.4), Standing(Shape::kPole, 4.3, 1)}};
  ExpectOneIdEach(FollowIds(scene, 3500ms), 3);
}

TEST(TrackedScene, TwoWhoBrushPastEachOtherKeepTheirIds) {
  ExpectOneIdEach(FollowIds({.objects = {Walker(4, 0.28, 1.2, 0), Walker(8, -0.28, -1.2, 0)}}, 2500ms), 2);
}

TEST(TrackedScene, SomeoneWhoBrushesPastAPostLeavesItItsId) {
  ExpectOneIdEach(FollowIds({.objects = {Walker(4, 0.4, 1, 0), Standing(Shape::kPole, 5.5, 0)}}, 2500ms), 2);
}

TEST(TrackedScene, SomeoneWhoStepsUpToAWallKeepsTheirId) {
  const SceneObject person{.shape = Shape::kPerson, .motion = {.path = {{4, -1}, {5.65, 0, 0.5}, {4, 1}}}};
  ExpectOneIdEach(FollowIds({.objects = {person, Wall({6, -3}, {6, 3})}}, 3500ms), 1);
}

void ExpectOwnMovingTrack(const Scene& scene, Duration after) {
  SimulatedRobot robot(scene);
  robot.RunFor(after);
  const auto track = TrackNear(robot.latest(), robot.TruthAt(robot.latest().time).objects[0].box.centre_m);
  ASSERT_TRUE(track.has_value()) << "seed " << scene.seed;
  EXPECT_TRUE(track->moving) << "seed " << scene.seed;
  EXPECT_LT(track->box.length_m, 1.3) << "seed " << scene.seed;
}

TEST(TrackedScene, SomeoneWhoComesOutFromBehindAParkedCarIsNoPartOfIt) {
  for (const std::uint64_t seed : {1, 2}) {
    ExpectOwnMovingTrack({.objects = {Walker(9.4, 0.5, 0, 1), Standing(Shape::kCar, 8, 0, Radians(90.0))},
                          .sensor = {.model = "hdl-32e", .mount = {{0, 0, 1.8F}}},
                          .seed = seed},
                         3500ms);
  }
}

TEST(TrackedScene, AChildWhoStepsOutBetweenParkedCarsIsNoPartOfThem) {
  SceneObject child = Walker(9, 0, -1.2, 0);
  child.height_m = 1.1F;
  for (const std::uint64_t seed : {1, 2, 3, 4}) {
    ExpectOwnMovingTrack(
        {.objects = {child, Standing(Shape::kCar, 9, 1.35), Standing(Shape::kCar, 9, -1.35)}, .seed = seed},
        3200ms);
  }
}

TEST(TrackedScene, AWalkerCoastsBehindAScreenAndKeepsTheirId) {
  ExpectOneIdEach(FollowIds({.objects = {Walker(8, -3, 0, 1.4), Wall({5, -0.6}, {5, 0.6})}}, 3500ms), 1);
}

TEST(TrackedScene, WhatIsGoneIsDroppedWithinFourTurns) {
  SimulatedRobot robot({.objects = {{.motion = {.x_m = 5}, .vanish_s = 1}}});
  robot.RunFor(1s);
  ASSERT_THAT(robot.latest().tracks, SizeIs(1));
  robot.RunFor(400ms);
  EXPECT_THAT(robot.latest().tracks, SizeIs(0));
}

TEST(TrackedScene, APasserBySetsNothingBehindThemInMotion) {
  SimulatedRobot robot({.objects = {Walker(2, -3, 0, 1.4), Standing(Shape::kCar, 7, -4, 1.5),
                                    Standing(Shape::kBush, 6, 0), Wall({9, 0}, {7, 12})}});
  robot.RunFor(4s, [&](const Snapshot& snapshot) {
    for (const TrackReport& track : snapshot.tracks) {
      if (track.box.centre_m.x() < 3) continue;
      ASSERT_FALSE(track.moving) << track.box.centre_m.transpose();
      ASSERT_TRUE(track.velocity_mps.isZero(0));
    }
  });
}

TEST(TrackedScene, FromAMovingVehicleOnlyTheWalkerMoves) {
  const Scene scene{
      .objects = {Walker(18, -2.5, 0, 1), Standing(Shape::kCar, 12, 4), Standing(Shape::kVan, 20, 5),
                  Standing(Shape::kPole, 9, -3), Wall({0, -6}, {30, -6})},
      .sensor = {.mount = {.position_m = {0, 0, 1.7F}}},
      .vehicle = {.motion = {.vx_mps = 5, .yaw_rate_radps = 0.1}, .pitch_amplitude_rad = 0.005F}};
  BeamLayout beams;
  for (int ring = 0; ring < 32; ++ring) beams.elevations_rad.push_back(Radians(ring - 24.0F));
  SegmenterOptions options;
  options.mount = scene.sensor.mount;
  Segmenter segmenter(options, beams);
  Classifier classifier(nullptr);
  Tracker tracker(1);
  Snapshot snapshot;

  for (int turn = 0; turn < 20; ++turn) {
    const Instant time{turn * 100ms};
    const SimulatedCloud cloud = CastTurn(scene, beams, Radians(0.3F), time);
    const PlanarPose& pose = cloud.truth.ego.pose;
    segmenter.AddCloud(cloud.points, time);
    std::vector<Detection> detections;
    for (const Cluster& cluster : segmenter.Collect()) {
      detections.push_back({&cluster, classifier.Classify(cluster), pose});
    }
    tracker.Update({0, &beams, scene.sensor.mount, 100ms, time, pose, 0, kFullTurn<float>, detections});
    tracker.Report(time, cloud.truth.ego, snapshot.tracks);

    const TrueObject& truth = cloud.truth.objects[0];
    const auto walker = TrackNear(snapshot, truth.box.centre_m, 1);
    ASSERT_TRUE(walker);
    for (const TrackReport& track : snapshot.tracks) {
      EXPECT_TRUE(!track.moving || track.id == walker->id) << track.box.centre_m.transpose();
    }
    if (turn < 10) continue;
    EXPECT_LT((walker->velocity_mps - truth.velocity_mps).norm(), 0.4);
  }
}

}  // namespace
}  // namespace lookout
