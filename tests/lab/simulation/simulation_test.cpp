#include <gmock/gmock.h>

#include "lab/simulation/simulation.hpp"
#include "lab/simulation/wheels.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

template <typename Kind>
std::vector<Kind> ReadingsOf(Simulation& simulation, Duration until) {
  std::vector<Kind> readings;
  for (Instant last; last < Instant(until); last = simulation.now()) {
    const Simulation::Reading reading = simulation.Next();
    EXPECT_GE(simulation.now(), last);
    if (const auto* const each = std::get_if<Kind>(&reading)) readings.push_back(*each);
  }
  return readings;
}

TEST(Simulation, EachLidarSeesTheOneWorldFromItsOwnMount) {
  Simulation simulation({.objects = {Wall({5, -9}, {5, 9})},
                         .more_sensors = {{.model = "hdl-32e", .mount = {.position_m = {2, 0, 1}}}}});
  std::array nearest_m{99.0F, 99.0F};
  while (simulation.now() < Instant(100ms)) {
    const SimulatedPacket& packet = *std::get<const SimulatedPacket*>(simulation.Next());
    for (const TrueRay& ray : packet.rays) {
      if (ray.shot.solid == 0) nearest_m[packet.lidar] = std::min(nearest_m[packet.lidar], ray.shot.solid_m);
    }
  }
  EXPECT_NEAR(nearest_m[0], 4.9, 0.01);
  EXPECT_NEAR(nearest_m[1], 2.9, 0.01);
}

TEST(Simulation, AnImuOnACircleFeelsTheTurnThePullInwardsAndGravity) {
  Simulation simulation({.vehicle = {.motion = {.vx_mps = 2, .yaw_rate_radps = 0.5},
                                     .imu = SceneImu{.rate_bias_radps = 0, .acceleration_bias_mps2 = 0}}});
  const std::vector<ImuSample> samples = ReadingsOf<ImuSample>(simulation, 1s);
  EXPECT_NEAR(samples.size(), 200, 2);
  Eigen::Vector3f rate_radps = Eigen::Vector3f::Zero();
  Eigen::Vector3f acceleration_mps2 = Eigen::Vector3f::Zero();
  for (const ImuSample& sample : samples) {
    rate_radps += sample.rate_radps / samples.size();
    acceleration_mps2 += sample.acceleration_mps2 / samples.size();
  }
  EXPECT_LT((rate_radps - Eigen::Vector3f(0, 0, 0.5F)).norm(), 0.002);
  EXPECT_LT((acceleration_mps2 - Eigen::Vector3f(0, 1, kGravityMps2)).norm(), 0.02);
}

TEST(Simulation, WheelsCountTheWayUnlessTheySlip) {
  const auto way_m = [](double slips_per_minute) {
    Simulation simulation(
        {.vehicle = {.motion = {.vx_mps = 2},
                     .wheels = SceneWheels{.speed_error = 0, .slips_per_minute = slips_per_minute}}});
    return ReadingsOf<OdometrySample>(simulation, 3s).back().pose.position_m.x();
  };
  EXPECT_NEAR(way_m(0), 6, 0.001);
  EXPECT_GT(std::abs(way_m(60) - 6), 0.1);
}

TEST(Simulation, ADifferentialDriveKeepsItsLimitsAndNeverSlides) {
  LiveScene live({});
  Wheels wheels({.moves_sideways = false, .acceleration_mps2 = 1, .braking_mps2 = 2});
  wheels.Command({2, 1, 0}, Instant(3s));
  for (Instant now; now <= Instant(5s); now += 1ms) wheels.Turn(now, live.vehicle);
  // 2 m to speed up, 2 m at speed and 1 m to stop.
  EXPECT_LT((live.vehicle.StateAt(5).pose.position_m - Eigen::Vector2d(5, 0)).norm(), 0.01);
}

TEST(Simulation, TheTruePoseRocksAndBanks) {
  const LiveScene rocking({.vehicle = {.pitch_amplitude_rad = 0.1F, .roll_amplitude_rad = 0.05F}});
  EXPECT_LT(
      (RollPitchYaw(rocking.vehicle.TruthAt(0.25).pose.linear()) - Eigen::Vector3d(0.05, 0.1, 0)).norm(),
      1e-5);
  const LiveScene one_side_up(
      {.ground = {.patches = {{.y_m = 1, .length_m = 5, .width_m = 1.8F, .height_m = 0.06F}}}});
  EXPECT_NEAR(RollPitchYaw(one_side_up.vehicle.PoseAt(0).linear()).x(), 0.1, 0.001);
}

TEST(Simulation, DirtTakesTheEchoesBehindItAndNoOthers) {
  SimulatedLidar lidar(
      {.sensor = {.dropout = 0, .dirt = {{.bearings = {0, 1}, .highest_rad = Radians(-10.0F)}}}});
  for (int packet = 0; packet < 76; ++packet) {
    for (const auto& [ray, shot] : lidar.NextPacket().rays) {
      const float bearing_rad = std::atan2(ray.direction.y(), ray.direction.x());
      const bool is_covered =
          bearing_rad >= 0 && bearing_rad < 1 && ray.direction.z() < std::sin(Radians(-10.0F));
      ASSERT_EQ(shot.strongest.hit == kHitLostInAir, is_covered);
    }
  }
}

}  // namespace
}  // namespace lookout
