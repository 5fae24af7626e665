#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

TEST(OwnBody, BeamThatATallVehicleCannotPassUnderShutsTheZone) {
  ZoneTrial trial{.scene = {.objects = OpenYard(), .vehicle = {.motion = {.vx_mps = 1}}},
                  .hazard = {BoxAt(10, 0, {0.4, 6, 0.5}, 2.5)},
                  .zone = Rectangle(0.9, 6, 0.6),
                  .seconds = 9};
  trial.options.lidars[0].segmenter.body = {{Eigen::Vector3f(-2, -0.6, 0), Eigen::Vector3f(-0.3, 0.6, 3)}};
  EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(5.7)));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

// A VLP-16's beams that meet the scene's first object within an angle of straight behind come back from afar.
void Mirror(SimulatedPacket& packet, int half_angle_deg, float echo_m, Dice& dice) {
  constexpr float kDistanceUnitM = 0.002F;
  RawPacket raw(packet.bytes);
  for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
    const std::size_t block = slot / kChannelsPerBlock;
    const int off_behind = std::abs(raw.azimuth(block) - kAzimuthUnitsPerTurn / 2);
    if (packet.hits.at(slot) != 0 || off_behind >= half_angle_deg * kAzimuthUnitsPerDegree) continue;
    const auto distance = static_cast<std::uint16_t>((echo_m + 0.01F * dice.Normal()) / kDistanceUnitM);
    raw.set_return(block, slot % kChannelsPerBlock, distance, 40);
  }
  std::ranges::copy(raw.bytes(), packet.bytes.begin());
}

// A cabinet rides behind the lidar, and a zone lies behind that.
ZoneTrial WithACabinet(float lidar_height_m, float body_top_m) {
  SceneObject cabinet = BoxAt(-0.55, 0, {0.3, 0.5, 2});
  cabinet.motion.vx_mps = 1;
  ZoneTrial trial{.scene = {.objects = OpenYard(),
                            .sensor = LidarAt(lidar_height_m),
                            .vehicle = {.motion = {.vx_mps = 1}}},
                  .hazard = {cabinet},
                  .zone = Rectangle(-5, -1, 0.6),
                  .seconds = 4};
  trial.options.lidars[0].segmenter.body = {
      {Eigen::Vector3f(-0.7, -0.25, 0), Eigen::Vector3f(-0.4, 0.25, body_top_m)}};
  return trial;
}

void ExpectMirroredBeamsToMeanNothing(float lidar_height_m, int half_angle_deg, float echo_m) {
  Dice dice(1, 0);
  ZoneTrial trial = WithACabinet(lidar_height_m, 2);
  trial.options.starts_clear = false;
  trial.tamper = [&](SimulatedPacket& packet) {
    Mirror(packet, half_angle_deg, echo_m, dice);
    return true;
  };
  Percentage has_ghost;
  const ZoneHistory history = trial.Run([&](const Snapshot& snapshot, const Truth&) {
    has_ghost.Add(!TracksOver(snapshot, {-echo_m, 0}, 0.5).empty());
  });
  EXPECT_EQ(history.PercentIn(ZoneState::kUnknown), 100) << history.Changes();
  EXPECT_EQ(has_ghost.value(), 0);
  EXPECT_TRUE(IsMostlyClear(WithACabinet(lidar_height_m, 0.1).RunTwin()));
}

TEST(OwnBody, EchoesMirroredIntoTheZoneAreNoObstacle) { ExpectMirroredBeamsToMeanNothing(0.7, 15, 2); }

TEST(OwnBody, EchoesMirroredBeyondTheZoneDoNotProveItClear) { ExpectMirroredBeamsToMeanNothing(1, 40, 9); }

}  // namespace
}  // namespace lookout
