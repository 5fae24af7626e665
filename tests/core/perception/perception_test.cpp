#include <gmock/gmock.h>

#include <vector>

#include "sensors/lidars/makers.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

struct SnapshotLog : PerceptionObserver {
  void OnSnapshot(const Snapshot& snapshot) override { all.push_back(snapshot); }
  std::vector<Snapshot> all;
};

TEST(Perception, KeepsToTheConfiguredRate) {
  for (const int rate_hz : {10, 50, 200}) {
    PerceptionOptions options;
    options.snapshot_period = Duration(1s) / rate_hz;
    SimulatedRobot robot({}, options);
    std::vector<Instant> times;
    robot.RunFor(1s, [&](const Snapshot& snapshot) {
      EXPECT_EQ(snapshot.sequence, times.size());
      times.push_back(snapshot.time);
    });
    EXPECT_NEAR(times.size(), rate_hz, 1);
    EXPECT_TRUE(std::ranges::is_sorted(times));
  }
}

TEST(Perception, NewObstacleIsInTheFirstSnapshotAfterTheBeamHasCrossedIt) {
  // The head points backwards at 0.55 s.
  SimulatedRobot robot({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = -5}, .appear_s = 0.5}}});
  robot.RunFor(700ms, [](const Snapshot& snapshot) {
    if (snapshot.time > Instant(549ms) && snapshot.time < Instant(553ms)) return;
    EXPECT_EQ(TrackNear(snapshot, {-5, 0}).has_value(), snapshot.time > Instant(550ms));
  });
}

TEST(Perception, TracksAreInTheVehicleFrame) {
  Scene scene{
      .objects = {{.motion = {.x_m = 2, .y_m = 6}, .length_m = 0.3F, .width_m = 0.3F, .height_m = 1.2F}}};
  scene.sensor.mount = {.position_m = {1.5F, -0.5F, 1}, .yaw_rad = Radians(70.0F)};
  SimulatedRobot robot(scene);
  robot.RunFor(300ms);
  const TrackReport post = TrackNear(robot.latest(), {2, 6}, 0.15F).value();
  EXPECT_NEAR(post.top_m, 1.1, 0.15);
}

TEST(Perception, StrayDatagramsAreCountedAndChangeNothing) {
  const auto run = [](bool with_strays) {
    SimulatedLidar lidar({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4, .vy_mps = 1}}}});
    SnapshotLog log;
    Perception perception(FixedSensor(), MakeLidarDecoder, log);
    const std::vector<std::byte> stray(1207, std::byte{0xEE});
    for (int i = 0; i < 400; ++i) {
      const SimulatedPacket& packet = lidar.NextPacket();
      perception.Process(Datagram{0, packet.bytes, packet.time, {}});
      const std::size_t size = std::array{0, 512, 1205, 1206, 1207}[i % 5];
      if (with_strays && i > 5)
        perception.Process(Datagram{0, std::span(stray).first(size), packet.time, {}});
    }
    perception.Finish();
    return log.all;
  };
  const std::vector<Snapshot> clean = run(false);
  const std::vector<Snapshot> mixed = run(true);
  ASSERT_EQ(clean.size(), mixed.size());
  for (std::size_t i = 0; i < clean.size(); ++i) {
    EXPECT_EQ(clean[i].time, mixed[i].time);
    EXPECT_EQ(clean[i].health.status, mixed[i].health.status);
    EXPECT_TRUE(std::ranges::equal(clean[i].tracks, mixed[i].tracks, [](const auto& a, const auto& b) {
      return a.id == b.id && a.box.centre_m == b.box.centre_m;
    }));
  }
  EXPECT_EQ(mixed.back().health.lidars.at(0).packets.malformed, 394);
}

TEST(Perception, EachCloudGivesOneSnapshotAndAnEmptyOneIsBlind) {
  BeamLayout beams;
  for (int ring = 0; ring < 32; ++ring)
    beams.elevations_rad.push_back(Radians(static_cast<float>(ring - 24)));
  const Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5}}}};
  const std::vector<Point> usual = CastTurn(scene, beams, Radians(0.2F)).points;
  const std::vector<Point> tenfold = CastTurn(scene, beams, Radians(0.02F)).points;

  SnapshotLog log;
  Perception perception(FixedSensor(), MakeLidarDecoder, log);
  perception.Process(Cloud{{}, Instant(0ms)});
  perception.Process(Cloud{usual, Instant(100ms)});
  perception.Process(Cloud{{}, Instant(200ms)});
  perception.Process(Cloud{tenfold, Instant(300ms)});
  perception.Finish();

  ASSERT_EQ(log.all.size(), 4);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(log.all[i].scan_index, i);
    EXPECT_EQ(log.all[i].health.status, i % 2 == 0 ? Status::kBlind : Status::kOk);
  }
  EXPECT_TRUE(TrackNear(log.all[1], {5, 0}));
  EXPECT_TRUE(TrackNear(log.all[3], {5, 0}));
}

}  // namespace
}  // namespace lookout
