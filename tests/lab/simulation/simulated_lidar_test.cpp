#include "lab/simulation/simulated_lidar.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "core/base/input_error.hpp"
#include "lab/simulation/scene_file.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/packet_decoder.hpp"

namespace lookout {
namespace {

// Calls `visit(point, hit, packet time in seconds)` for each slot that the decoder makes of 0.15 s.
template <typename Visit>
void ForEachDecodedSlot(const Scene& scene, Visit visit) {
  SimulatedLidar lidar(scene);
  VelodyneDecoder decoder({.model = scene.sensor.model});
  std::vector<SimulatedPacket> sent;
  while (sent.empty() || sent.back().time < Instant{FromSeconds(0.15)}) {
    sent.push_back(lidar.NextPacket());
    for (const RayBatch& packet : decoder.Decode(sent.back().bytes, sent.back().time)) {
      const SimulatedPacket& source = sent.at(packet.number);
      for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
        visit(packet.points[slot], source.hits[slot], Seconds(source.time.time_since_epoch()));
      }
    }
  }
  EXPECT_EQ(decoder.Status({}).model, scene.sensor.model);
  EXPECT_EQ(decoder.Status({}).packets.decoded, sent.size());
  EXPECT_EQ(decoder.Status({}).packets.lost, 0);
}

TEST(SimulatedLidar, AModelWithNoUsualBeamsIsRefusedByName) {
  EXPECT_THAT([] { SimulatedLidar({.sensor = {.model = "hdl-64e"}}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("hdl-64e")));
}

TEST(SimulatedLidar, LastEchoesComeFromBehindLeavesAndSolidsAreNotDoubled) {
  for (const char* model : {"vlp-16", "vls-128"}) {
    const auto count_hits = [&](ReturnMode mode) {
      const Scene scene{
          .objects = {Wall({7, -1}, {7, 1}),
                      {.shape = Shape::kBush, .motion = {.x_m = 3}},
                      Wall({-5, -1}, {-5, 1})},
          .sensor = {
              .model = model, .mount = {.position_m = {0, 0, 0.5F}}, .dropout = 0, .return_mode = mode}};
      std::array<double, 3> hits{};
      ForEachDecodedSlot(scene, [&](const Point& point, ObjectId hit, double time_s) {
        if (IsReturn(point) && hit != kHitGround && time_s < 0.13) ++hits.at(hit);
      });
      return hits;
    };
    const auto strongest = count_hits(ReturnMode::kStrongest);
    const auto dual = count_hits(ReturnMode::kDual);
    EXPECT_GT(dual[0], 1.1 * strongest[0]);
    EXPECT_NEAR(dual[1] / strongest[1], 1, 0.1);
    EXPECT_NEAR(dual[2] / strongest[2], 1, 0.05);
    EXPECT_NEAR(count_hits(ReturnMode::kLast)[0] / dual[0], 1, 0.05);
  }
}

TEST(SimulatedLidar, PacketsOfEveryModelDecodeOntoTheScenesSurfaces) {
  const Mount mount{.position_m = {0.5F, -0.2F, 1.4F}, .roll_rad = 0.1F, .pitch_rad = 0.2F, .yaw_rad = 2};
  const Eigen::Matrix3f rotation = mount.Rotation();
  for (const LidarModel& model : LidarModels()) {
    if (model.needs_calibration()) continue;
    for (const double rate_hz : {5, 20}) {
      SCOPED_TRACE(testing::Message() << model.name << " at " << rate_hz);
      const Scene scene{
          .objects = {Wall({6, -5}, {6, 5})},
          .sensor = {
              .model = std::string(model.name), .mount = mount, .turn_rate_hz = rate_hz, .range_noise_m = 0}};
      int on_wall = 0;
      int misplaced = 0;
      ForEachDecodedSlot(scene, [&](const Point& point, ObjectId hit, double) {
        const Eigen::Vector3f seen =
            rotation * Eigen::Vector3f(point.x_m, point.y_m, point.z_m) + mount.position_m;
        const float error_m = hit == kHitGround ? seen.z() : seen.x() - 5.9F;
        on_wall += hit == 0;
        misplaced += hit == kHitNothing ? IsReturn(point) : !(std::abs(error_m) < 0.005F);
      });
      EXPECT_GT(on_wall, 1000);
      EXPECT_EQ(misplaced, 0);
    }
  }
}

TEST(SimulatedLidar, WallComesCloserDuringATurnOfAMovingVehicle) {
  const Scene scene{.objects = {Wall({10, -30}, {10, 30})},
                    .sensor = {.range_noise_m = 0},
                    .vehicle = {.motion = {.vx_mps = 10}}};
  double worst_m = -1;
  ForEachDecodedSlot(scene, [&](const Point& point, ObjectId hit, double time_s) {
    if (hit == 0) worst_m = std::max(worst_m, std::abs(point.x_m - (9.9 - 10 * time_s)));
  });
  EXPECT_THAT(worst_m, testing::AllOf(testing::Gt(0), testing::Lt(0.02)));
}

TEST(SimulatedLidar, OnlyRetroreflectorsAreBrighterThanMattWhite) {
  const Scene scene{.objects = {{.shape = Shape::kSign, .motion = {.x_m = -6}}, Wall({6, -5}, {6, 5})}};
  std::array<float, 2> brightest{};
  ForEachDecodedSlot(scene, [&](const Point& point, ObjectId hit, double) {
    if (hit >= 0) brightest.at(hit) = std::max(brightest.at(hit), point.intensity);
  });
  EXPECT_GT(brightest[0], 100);
  EXPECT_THAT(brightest[1], testing::AllOf(testing::Gt(10), testing::Le(100)));
}

TEST(SimulatedLidar, SeedDecidesTheBytes) {
  Scene scene = BuiltInScene();
  SimulatedLidar first(scene);
  SimulatedLidar again(scene);
  ++scene.seed;
  SimulatedLidar other(scene);
  for (int packet = 0; packet < 100; ++packet) {
    const auto& bytes = first.NextPacket().bytes;
    ASSERT_EQ(bytes, again.NextPacket().bytes);
    ASSERT_NE(bytes, other.NextPacket().bytes);
  }
}

TEST(SimulatedLidar, TruthIsInTheVehicleFrameWithVelocityOverGround) {
  const SimulatedLidar lidar({.objects = {{.shape = Shape::kCyclist, .motion = {.y_m = 10, .vx_mps = 3}}},
                              .vehicle = {.motion = {.vy_mps = 2}}});
  const Truth truth = lidar.TruthAt(Instant{FromSeconds(2)});
  const TrueObject& cyclist = truth.objects.at(0);
  EXPECT_EQ(cyclist.kind, Kind::kCyclist);
  EXPECT_TRUE(cyclist.box.centre_m.isApprox(Eigen::Vector2f(6, -6)));
  EXPECT_TRUE(cyclist.velocity_mps.isApprox(Eigen::Vector2f(0, -3)));
  EXPECT_FLOAT_EQ(cyclist.box.heading_rad, Radians(-90.F));
  EXPECT_TRUE(truth.ego.velocity_mps.isApprox(Eigen::Vector2d(2, 0)));
}

TEST(SimulatedLidar, UnknownModelIsRefused) {
  EXPECT_THROW(SimulatedLidar({.sensor = {.model = "vlp-17"}}), InputError);
}

}  // namespace
}  // namespace lookout
