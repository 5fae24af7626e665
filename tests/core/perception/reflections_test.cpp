#include <gmock/gmock.h>

#include <set>

#include "sensors/lidars/makers.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr int kHaloRings = 32;
constexpr int kHaloColumns = 1200;

// Beams that pass within 1.5 degrees of object 0's vest echo from it too, weakly and at its range.
std::vector<Point> WithHalo(const SimulatedCloud& cloud, const BeamLayout& beams) {
  std::vector<Point> points = cloud.points;
  for (int i = 0; i < std::ssize(points); ++i) {
    const Point& vest = cloud.points[i];
    if (cloud.hits[i] != 0 || vest.z_m < 0 || vest.z_m > 0.45F) continue;
    points[i].intensity = beams.full_intensity;
    const float range_m = std::hypot(vest.x_m, vest.y_m);
    for (int columns = -5; columns <= 5; ++columns) {
      for (int rings = -1; rings <= 1; ++rings) {
        const int beside = i + columns * kHaloRings + rings;
        if (cloud.hits.at(beside) == 0) continue;
        const float bearing_rad = std::atan2(vest.y_m, vest.x_m) - kFullTurn<float> * columns / kHaloColumns;
        points[beside] = {range_m * std::cos(bearing_rad), range_m * std::sin(bearing_rad),
                          range_m * std::tan(beams.elevations_rad[beside % kHaloRings]), 1};
      }
    }
  }
  return points;
}

struct LatestTracks : PerceptionObserver {
  void OnSnapshot(const Snapshot& snapshot) override { latest = snapshot; }
  Snapshot latest;
};

TEST(Reflections, WalkerInAVestIsOneTrackAtTheirPlaceDespiteTheHalo) {
  const Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = -1, .y_m = 7, .vx_mps = 1.2}}}};
  BeamLayout beams;
  for (int ring = 0; ring < kHaloRings; ++ring) beams.elevations_rad.push_back(Radians(ring - 20.0F));
  LatestTracks seen;
  Perception perception(FixedSensor(), MakeLidarDecoder, seen);
  std::set<std::uint64_t> ids;
  for (int turn = 0; turn < 15; ++turn) {
    const Instant time{turn * 100ms};
    const SimulatedCloud cloud = CastTurn(scene, beams, kFullTurn<float> / kHaloColumns, time);
    perception.Process(Cloud{WithHalo(cloud, beams), time});
    ASSERT_EQ(seen.latest.tracks.size(), 1) << turn;
    const auto walker = TrackNear(seen.latest, cloud.truth.objects[0].box.centre_m, 0.3F);
    ASSERT_TRUE(walker) << turn;
    EXPECT_LT(walker->box.length_m, 1.3) << turn;
    ids.insert(walker->id);
  }
  EXPECT_EQ(ids.size(), 1);
}

// To a lidar, a mirror is an opening in the wall with a twin behind it.
TEST(Reflections, WalkerBeforeAMirrorKeepsTheirPlaceAndIdAndTheImageStaysBehindIt) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = -2.5, .y_m = 3.4, .vx_mps = 1.2}},
                   {.shape = Shape::kPerson, .motion = {.x_m = -2.5, .y_m = 4.6, .vx_mps = 1.2}},
                   Wall({-6, 4}, {-1.5, 4}, 3, 0.02F),
                   Wall({1.5, 4}, {6, 4}, 3, 0.02F)}});
  robot.RunFor(300ms);
  std::set<std::uint64_t> ids;
  robot.RunFor(3500ms, [&](const Snapshot& snapshot) {
    const auto walker = TrackNear(snapshot, robot.TruthAt(snapshot.time).objects[0].box.centre_m, 0.3F);
    ASSERT_TRUE(walker);
    ids.insert(walker->id);
    for (const TrackReport& track : snapshot.tracks) {
      ASSERT_TRUE(track.id == walker->id || !track.moving || track.box.centre_m.y() > 3.8F)
          << track.box.centre_m.transpose();
    }
  });
  EXPECT_EQ(ids.size(), 1);
}

}  // namespace
}  // namespace lookout
