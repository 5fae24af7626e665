#include <gmock/gmock.h>

#include <set>

#include "core/base/input_error.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/lidars/makers.hpp"
#include "sensors/ouster/ouster.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<LidarDecoder> DecoderOfHead(const LidarHead& head) {
  const std::string metadata = head.Metadata();
  if (metadata.empty()) return MakeLidarDecoder({});
  return MakeLidarDecoder({.calibration = Ouster().parse_calibration(metadata, "simulated.json", "")});
}

using OtherMakersHead = testing::TestWithParam<std::string>;

INSTANTIATE_TEST_SUITE_P(Simulated, OtherMakersHead, testing::Values("os0-128", "os1-128", "mid-360"),
                         [](const auto& each) { return each.param.substr(0, 3); });

TEST_P(OtherMakersHead, PacketsDecodeOntoTheScenesSurfaces) {
  const Mount mount{.position_m = {0.5F, -0.2F, 1.4F}, .roll_rad = 0.1F, .pitch_rad = 0.2F, .yaw_rad = 2};
  const Eigen::Matrix3f rotation = mount.Rotation();
  SimulatedLidar lidar({.objects = {Wall({6, -20}, {6, 20}, 3, 0.2F)},
                        .sensor = {.model = GetParam(), .mount = mount, .range_noise_m = 0}});
  const auto decoder = DecoderOfHead(lidar.head());
  std::array<int, 2> counts{};
  for (Instant now; now < Instant(110ms);) {
    const SimulatedPacket& packet = lidar.NextPacket();
    now = packet.time;
    const auto batches = decoder->Decode(packet.bytes, now);
    ASSERT_EQ(batches.size(), 1U);
    ASSERT_EQ(batches[0].size(), packet.hits.size());
    for (std::size_t slot = 0; slot < packet.hits.size(); ++slot) {
      const Point& point = batches[0].points[slot];
      ASSERT_EQ(IsReturn(point), packet.hits[slot] == kHitGround || packet.hits[slot] == 0);
      if (!IsReturn(point)) continue;
      const Eigen::Vector3f place_m =
          rotation * Eigen::Vector3f(point.x_m, point.y_m, point.z_m) + mount.position_m;
      const bool is_wall = packet.hits[slot] == 0;
      ASSERT_NEAR(is_wall ? place_m.x() - 5.9F : place_m.z(), 0, 0.002);
      ++counts[is_wall ? 1 : 0];
    }
  }
  EXPECT_THAT(counts, testing::Each(testing::Gt(500)));
  EXPECT_EQ(decoder->Status({}).model, GetParam());
  EXPECT_EQ(decoder->Status({}).packets.lost, 0U);
}

TEST_P(OtherMakersHead, ImuPacketsDecodeToTheirSamples) {
  SimulatedLidar lidar({.sensor = {.model = GetParam()}});
  const auto decoder = DecoderOfHead(lidar.head());
  const SimulatedPacket& first = lidar.NextPacket();
  decoder->Decode(first.bytes, first.time);
  const Instant time(lidar.head().imu_period().value());
  const ImuSample sent{time, time + 1ms, {0.1F, -0.2F, 0.3F}, {1, -2, 9}};
  std::vector<std::byte> bytes;
  lidar.head().WriteImu(sent, bytes);
  decoder->Decode(bytes, sent.arrival);
  ASSERT_EQ(decoder->imu_samples().size(), 1U);
  const ImuSample& read = decoder->imu_samples().front();
  EXPECT_TRUE(read.rate_radps.isApprox(sent.rate_radps));
  EXPECT_TRUE(read.acceleration_mps2.isApprox(sent.acceleration_mps2));
  EXPECT_LT(std::chrono::abs(read.time - time), 2us);
}

TEST_P(OtherMakersHead, AWalkerIsTrackedEndToEnd) {
  SimulatedRobot robot(
      {.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 4, .y_m = -1.5, .vy_mps = 1.2}}},
       .sensor = {.model = GetParam(), .mount = {.position_m = {0, 0, 0.6F}}}});
  robot.RunFor(1500ms);
  std::set<std::uint64_t> ids;
  robot.RunFor(1s, [&](const Snapshot& snapshot) {
    const auto walker = TrackNear(snapshot, robot.TruthAt(snapshot.time).objects[0].box.centre_m, 0.25F);
    ASSERT_TRUE(walker);
    ids.insert(walker->id);
    EXPECT_TRUE(walker->moving);
    EXPECT_LT((walker->velocity_mps - Eigen::Vector2f(0, 1.2F)).norm(), 0.3);
    EXPECT_EQ(snapshot.tracks.size(), 1U);
    EXPECT_EQ(snapshot.health.status, Status::kOk);
  });
  EXPECT_EQ(ids.size(), 1U);
}

TEST(OusterHead, SecondEchoesComeFromBehindLeaves) {
  SimulatedLidar lidar(
      {.objects = {Wall({7, -3}, {7, 3}), {.shape = Shape::kBush, .motion = {.x_m = 3}}},
       .sensor = {.model = "os1-128", .turn_rate_hz = 20, .return_mode = ReturnMode::kDual}});
  const auto decoder = DecoderOfHead(lidar.head());
  const SimulatedPacket& packet = lidar.NextPacket();
  const RayBatch& rays = decoder->Decode(packet.bytes, packet.time).front();
  ASSERT_EQ(rays.size(), 4096U);
  int on_the_wall = 0;
  for (std::size_t slot = 2048; slot < rays.size(); ++slot) {
    if (packet.hits[slot] != 0) continue;
    EXPECT_NEAR(rays.points[slot].x_m, 7, 0.25);
    ++on_the_wall;
  }
  EXPECT_GT(on_the_wall, 5);
}

TEST(OusterHead, ATurnRateThatItHasNoModeForIsRefused) {
  EXPECT_THROW(MakeLidarHead({.model = "os1-128", .turn_rate_hz = 7}), InputError);
}

TEST(LivoxHead, ThePatternFillsItsFieldOfViewOverTime) {
  SimulatedLidar lidar({.sensor = {.model = "mid-360"}});
  std::set<std::pair<int, int>> cells;  // Of 2 degrees.
  const auto share_after = [&](Duration duration) {
    for (Instant now; now < Instant(duration);) {
      const SimulatedPacket& packet = lidar.NextPacket();
      now = packet.time;
      for (const TrueRay& fired : packet.rays) {
        const Eigen::Vector3f& to = fired.ray.direction;
        cells.emplace(std::floor(Degrees(std::atan2(to.y(), to.x())) / 2),
                      std::floor(Degrees(std::asin(to.z())) / 2));
      }
    }
    return cells.size() / (180 * 30.0);
  };
  EXPECT_LT(share_after(100ms), 0.85);
  EXPECT_NEAR(share_after(1s), 1, 0.05);
}

}  // namespace
}  // namespace lookout
