#include <gmock/gmock.h>

#include "sensors/lidars/makers.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

struct LastSnapshot : PerceptionObserver {
  void OnSnapshot(const Snapshot& snapshot) override { last = snapshot; }
  Snapshot last;
};

// Three seconds of a scene, seen through a mount that need not be its own.
Health HealthWith(const Scene& scene, const Mount& configured) {
  PerceptionOptions options = FixedSensor();
  options.lidars[0].segmenter.mount = configured;
  LastSnapshot log;
  Perception perception(options, MakeLidarDecoder, log);
  SimulatedLidar lidar(scene);
  while (log.last.time < Instant(3s)) {
    const SimulatedPacket& packet = lidar.NextPacket();
    perception.Process(Datagram{0, packet.bytes, packet.time, {}});
  }
  return log.last.health;
}

TEST(Mount, RightOneIsOkAtAnyHeightAndAngle) {
  for (const Mount& mount : {Mount{{0, 0, 0.3F}}, Mount{{0, 0, 5}}, Mount{{0, 0, 0.6F}, Radians(180.0F)},
                             Mount{{1, 0, 2}, 0, Radians(25.0F)}}) {
    const Health health = HealthWith({.sensor = {.mount = mount}}, mount);
    EXPECT_EQ(health.status, Status::kOk) << mount.position_m.z();
    EXPECT_NEAR(health.lidars[0].floor.value().sensor_height_m, mount.position_m.z(), 0.03);
  }
}

TEST(Mount, KnockedSensorIsReported) {
  const Health health = HealthWith({.sensor = {.mount = {{0, 0, 1}, 0, Radians(6.0F)}}}, {{0, 0, 1}});
  EXPECT_TRUE(health.reasons.Has(Reason::kMountMismatch));
  EXPECT_NEAR(Degrees(health.lidars[0].floor.value().TiltRad()), 6, 0.3);
}

TEST(Mount, UpsideDownSensorWithAnUprightConfigurationIsReported) {
  Scene scene{.sensor = {.mount = {{0, 0, 0.6F}, Radians(180.0F)}}};
  EXPECT_TRUE(HealthWith(scene, {}).reasons.Has(Reason::kMountMismatch));
  scene.objects = {Wall({9, -9}, {9, 9}), {.length_m = 60, .width_m = 60, .height_m = 0.2F, .lift_m = 2.6F}};
  EXPECT_TRUE(HealthWith(scene, {{0, 0, 0.6F}}).reasons.Has(Reason::kMountMismatch));
}

TEST(Mount, RockingVehicleIsNotAWrongMount) {
  const Health health = HealthWith({.vehicle = {.pitch_amplitude_rad = Radians(5.0F)}}, {{0, 0, 1}});
  EXPECT_FALSE(health.reasons.Has(Reason::kMountMismatch));
}

TEST(Mount, BodyIsMaskedAndAPersonJustOutsideItIsNot) {
  const Scene scene{
      .objects = {{.motion = {.x_m = -0.8}, .length_m = 0.1F, .width_m = 0.5F, .height_m = 1.6F},
                  {.motion = {.x_m = 1.2}, .length_m = 0.2F, .width_m = 1, .height_m = 0.8F},
                  {.shape = Shape::kPerson, .motion = {.x_m = 1.65, .y_m = 0.2}}}};
  PerceptionOptions options = FixedSensor();
  options.lidars[0].segmenter.body = {
      {Eigen::Vector3f(-0.85F, -0.25F, 0), Eigen::Vector3f(-0.75F, 0.25F, 1.6F)},
      {Eigen::Vector3f(-0.9F, -0.5F, 0), Eigen::Vector3f(1.3F, 0.5F, 0.8F)}};
  SimulatedRobot robot(scene, options);
  robot.RunFor(500ms);
  EXPECT_THAT(robot.latest().tracks, testing::SizeIs(1));
  EXPECT_TRUE(TrackNear(robot.latest(), {1.65F, 0.2F}, 0.25F));

  // The mast's shadow is shown, but was to be expected.
  EXPECT_FALSE(robot.latest().health.observed[180 / 5]);
  EXPECT_EQ(robot.latest().health.status, Status::kOk);
}

TEST(Mount, CroppedFieldOfViewIsOkOnceItIsConfigured) {
  PerceptionOptions options = FixedSensor();
  options.lidars[0].field_of_view = {Radians(40.0F), Radians(270.0F)};
  SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 2.5, .y_m = 4}}}}, options);
  robot.Tamper([](const SimulatedPacket& packet) {
    const int azimuth = std::to_integer<int>(packet.bytes[2]) + 256 * std::to_integer<int>(packet.bytes[3]);
    return azimuth > 3500 && azimuth < 31000;
  });
  robot.RunFor(300ms);
  robot.RunFor(1s, [](const Snapshot& snapshot) {
    EXPECT_EQ(snapshot.health.status, Status::kOk);
    EXPECT_FALSE(snapshot.health.observed[0]);
    EXPECT_TRUE(TrackNear(snapshot, {2.5F, 4}));
  });
}

TEST(Mount, TallVehicleIsToldOfWhatALowOnePassesUnder) {
  const Scene scene{
      .objects = {{.motion = {.x_m = 12}, .length_m = 0.5F, .width_m = 6, .height_m = 0.6F, .lift_m = 3}}};
  for (const bool tall : {false, true}) {
    PerceptionOptions options = FixedSensor();
    if (tall) options.lidars[0].segmenter.headroom_m = 4;
    SimulatedRobot robot(scene, options);
    robot.RunFor(300ms);
    EXPECT_EQ(TrackNear(robot.latest(), {12, 0}).has_value(), tall);
  }
}

TEST(Mount, TheHeadroomIsNeverLessThanTheBodyAlsoAfterAReload) {
  const Scene scene{
      .objects = {{.motion = {.x_m = 12}, .length_m = 0.5F, .width_m = 6, .height_m = 0.6F, .lift_m = 3}}};
  const Eigen::AlignedBox3f mast(Eigen::Vector3f(-1, -0.1F, 0), Eigen::Vector3f(-0.9F, 0.1F, 4));
  for (const std::optional<float> headroom_m : {std::optional<float>(), std::optional(1.5F)}) {
    PerceptionOptions options = FixedSensor();
    options.lidars[0].segmenter.headroom_m = headroom_m;
    SimulatedRobot reloaded(scene, options);
    reloaded.RunFor(300ms);
    EXPECT_FALSE(TrackNear(reloaded.latest(), {12, 0}));
    reloaded.Send(ZonesUpdate{std::make_shared<ZonesAndBody>(ZonesAndBody{{}, {mast}})});
    options.lidars[0].segmenter.body = {mast};
    SimulatedRobot configured(scene, options);
    for (SimulatedRobot* robot : {&reloaded, &configured}) {
      robot->RunFor(300ms);
      EXPECT_TRUE(TrackNear(robot->latest(), {12, 0}));
    }
  }
}

}  // namespace
}  // namespace lookout
