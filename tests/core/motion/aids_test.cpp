#include <gmock/gmock.h>

#include <limits>
#include <map>
#include <string>

#include "core/motion/judged_drive.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

Scene Circling() {
  return {.objects = WalledYard(),
          .vehicle = {.motion = {.vx_mps = 1.5, .yaw_rate_radps = 0.4},
                      .pitch_amplitude_rad = Radians(2.0F),
                      .imu = SceneImu{}}};
}

template <typename Sample>
auto Changing(std::function<void(Sample&)> change) {
  return [change = std::move(change)](Simulation::Reading& reading) {
    if (auto* const sample = std::get_if<Sample>(&reading)) change(*sample);
    return true;
  };
}

TEST(MotionAids, WheelsGiveTheLengthOfABareCorridorWhichStaysInMoreDoubtThanItsWidth) {
  JudgedDrive drive({.objects = {Wall({-200, -1.5}, {200, -1.5}), Wall({-200, 1.5}, {200, 1.5})},
                     .vehicle = {.motion = {.vx_mps = 2}, .wheels = SceneWheels{}}});
  drive.RunUntil(8);
  EXPECT_TRUE(drive.latest().motion.is_known);
  EXPECT_EQ(drive.latest().health.odometry.wheels, AidState::kInUse);
  EXPECT_LT(drive.tally().worst_error_m, 0.8);
  EXPECT_EQ(drive.tally().within_bound, drive.tally().snapshots);
  EXPECT_GT(drive.latest().space.covariance(0, 0), 4 * drive.latest().space.covariance(1, 1));
}

TEST(MotionAids, ASpinningWheelAndThenADeadOneAreNamedAndRiddenThrough) {
  JudgedDrive drive({.objects = WalledYard(), .vehicle = {.motion = {.vx_mps = 1}, .wheels = SceneWheels{}}});
  drive.RunUntil(2);
  EXPECT_EQ(drive.latest().health.odometry.wheels, AidState::kInUse);
  drive.Tamper(Changing<OdometrySample>([](OdometrySample& sample) { sample.twist = Twist(2.5, 0, 0); }));
  drive.RunUntil(3);
  EXPECT_EQ(drive.latest().health.odometry.wheels, AidState::kContradicted);
  drive.Tamper([](Simulation::Reading& reading) { return !std::holds_alternative<OdometrySample>(reading); });
  drive.RunUntil(4);
  EXPECT_EQ(drive.latest().health.odometry.wheels, AidState::kStale);
  EXPECT_LT(drive.tally().worst_error_m, 0.05);
  EXPECT_EQ(drive.tally().uncertain, 0);
}

TEST(MotionAids, WheelsDecideBetweenAParkedTruckAndAPassingVan) {
  JudgedDrive drive({.objects = {{.shape = Shape::kTruck, .motion = {.x_m = 7, .y_m = 6}, .length_m = 12},
                                 {.shape = Shape::kVan, .motion = {.x_m = -4, .y_m = 3.2, .vx_mps = 2}}},
                     .vehicle = {.wheels = SceneWheels{}}});
  drive.RunUntil(3);
  EXPECT_LT(drive.tally().worst_error_m, 0.05);
}

TEST(MotionAids, AnImuWhoseSamplesTakeAWhileIsUsed) {
  JudgedDrive drive(Circling());
  drive.Tamper(Changing<ImuSample>([](ImuSample& sample) { sample.time -= 50ms; }));
  drive.RunUntil(2);
  EXPECT_EQ(drive.latest().health.odometry.imu, AidState::kInUse);
}

TEST(MotionAids, AnImuThatIsRightIsUsed) {
  JudgedDrive drive(Circling());
  drive.RunUntil(4);
  EXPECT_EQ(drive.latest().health.odometry.imu, AidState::kInUse);
  EXPECT_NEAR(Degrees(drive.latest().ego.yaw_rate_radps), Degrees(0.4), 1);
}

TEST(MotionAids, BadImuSamplesAreCountedAndLeaveThePoseAsTheLidarsAlone) {
  Scene unaided = Circling();
  unaided.vehicle.imu.reset();
  JudgedDrive alone(unaided);
  alone.RunUntil(2);

  const std::map<std::string, std::function<void(ImuSample&)>> faults{
      {"NaN", [](ImuSample& sample) { sample.rate_radps.x() = std::numeric_limits<float>::quiet_NaN(); }},
      {"g", [](ImuSample& sample) { sample.acceleration_mps2 /= 9.81F; }},
      {"degrees", [](ImuSample& sample) { sample.rate_radps *= Degrees(1.0F); }},
      {"saturated", [](ImuSample& sample) { sample.rate_radps.z() = 4.36F; }},
      {"late", [](ImuSample& sample) { sample.time -= 1s; }}};
  for (const auto& [name, fault] : faults) {
    SCOPED_TRACE(name);
    JudgedDrive drive(Circling());
    drive.Tamper(Changing(fault));
    drive.RunUntil(2);
    const MotionHealth& health = drive.latest().health.odometry;
    EXPECT_GT(health.imu_samples.invalid + health.imu_samples.late, 380);
    EXPECT_EQ(health.imu, AidState::kStale);
    EXPECT_LE(drive.tally().worst_error_m, alone.tally().worst_error_m + 0.005);
  }
}

TEST(MotionAids, AnImuThatIsMountedWronglyIsNamedAndRiddenThrough) {
  for (const Eigen::Vector3f& signs : {Eigen::Vector3f(1, -1, -1), Eigen::Vector3f(-1, -1, 1)}) {
    JudgedDrive drive(Circling());
    drive.Tamper(Changing<ImuSample>([&](ImuSample& sample) {
      sample.rate_radps.array() *= signs.array();
      sample.acceleration_mps2.array() *= signs.array();
    }));
    drive.RunUntil(4);
    SCOPED_TRACE(signs.x());
    EXPECT_EQ(drive.latest().health.odometry.imu, AidState::kContradicted);
    EXPECT_LT(drive.tally().worst_error_m, 0.1);
    EXPECT_EQ(drive.tally().unflagged + drive.tally().resets, 0);
  }
}

}  // namespace
}  // namespace lookout
