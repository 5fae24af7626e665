#include <cmath>

#include "core/geometry/angles.hpp"
#include "sensors/velodyne/decoder_fixture.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(VelodyneDecoder, PointsFollowTheManualsFormula) {
  ExpectProperty([] {
    const LidarModel& row =
        LidarModels()[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, LidarModels().size()))];
    const LidarModel model = row.needs_calibration() ? Calibrated(row, Hdl64eLasers()) : row;
    DecoderRig rig(row);
    PacketSource& sensor = rig.sensor;
    sensor.azimuth_deg = *rc::gen::resize(100, rc::gen::inRange(0, 36000)) / 100.0;
    sensor.turn_rate_hz = *rc::gen::resize(100, rc::gen::inRange(5, 21));
    sensor.distance = *rc::gen::resize(100, rc::gen::inRange(1, 65536));
    sensor.mode = *rc::gen::element(ReturnMode::kStrongest, ReturnMode::kLast, ReturnMode::kDual);
    rig.Send(1);
    const double start_deg = sensor.azimuth_deg;
    rig.Send(1);

    const RayBatch& packet = rig.decoded.at(1);
    const PacketLayout layout{model.framing,
                              sensor.mode == ReturnMode::kDual && model.framing != Framing::kUnevenBanks};
    for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
      const std::size_t block = slot / kChannelsPerBlock;
      const Point& point = packet.points[slot];
      if (block >= layout.used_blocks() || layout.EchoLag(block) != 0) {
        RC_ASSERT(!IsReturn(point) && !packet.aims[slot].is_known());
        continue;
      }
      const std::size_t channel = layout.BankOf(block) * kChannelsPerBlock + slot % kChannelsPerBlock;
      const std::size_t step = block / layout.blocks_per_step();
      const double fired_us = step * model.step_period_us + model.firing_times_us[channel];
      const Laser& laser = model.LaserOf(channel);
      const double azimuth_rad =
          Radians(start_deg + 360e-6 * sensor.turn_rate_hz * fired_us) - laser.azimuth_correction_rad;
      const double range_m = sensor.distance * model.distance_unit_m + laser.range_correction_m;
      const double level_m = range_m * std::cos(laser.elevation_rad);
      const double error_m = std::hypot(
          point.x_m - level_m * std::cos(azimuth_rad) - laser.leftward_offset_m * std::sin(azimuth_rad),
          point.y_m + level_m * std::sin(azimuth_rad) - laser.leftward_offset_m * std::cos(azimuth_rad),
          point.z_m - range_m * std::sin(laser.elevation_rad) - laser.vertical_offset_m);
      RC_ASSERT(error_m < 1e-5 + range_m * Radians(0.02));  // The wire has hundredths of a degree.

      const TimedRay ray = packet.RayAt(slot, rig.decoder.beams()).value();
      const Eigen::Vector3f end_m = ray.origin_m + ray.direction * ray.range_m.value();
      RC_ASSERT((end_m - Eigen::Vector3f(point.x_m, point.y_m, point.z_m)).norm() <
                1e-4 * (1 + range_m) + std::abs(laser.leftward_offset_m));
      const double last_us = (layout.step_count() - 1) * model.step_period_us + model.firing_times_us.back();
      RC_ASSERT(std::abs(1e6 * Seconds(packet.time - ray.time) - (last_us - fired_us)) < 1);
      RC_ASSERT(point.intensity == static_cast<float>(slot % kChannelsPerBlock));
      RC_ASSERT(rig.decoder.beams().elevations_rad[packet.rings[slot]] == laser.elevation_rad);
    }
  });
}

TEST_F(DecoderTest, ZeroDistanceIsNoReturnWhateverTheIntensity) {
  sensor.distance = 0;
  Send(2);
  EXPECT_EQ(CountReturns(decoded.at(0)), 0);
}

TEST_F(DecoderTest, ARayWithoutAnEchoHasTheAimThatItWouldHaveHadWithOne) {
  DecoderRig heard;
  heard.Send(2);
  sensor.distance = 0;
  Send(2);
  for (std::size_t slot = 0; slot < kSlotsPerPacket; ++slot) {
    const TimedRay ray = decoded.at(1).RayAt(slot, decoder.beams()).value();
    const TimedRay with_echo = heard.decoded.at(1).RayAt(slot, decoder.beams()).value();
    EXPECT_FALSE(ray.range_m);
    EXPECT_EQ(ray.direction, with_echo.direction);
    EXPECT_EQ(ray.time, with_echo.time);
  }
}

TEST_F(DecoderTest, EqualEchoesAreOneAndDifferentEchoesAreTwo) {
  sensor.mode = ReturnMode::kDual;
  RawPacket packet = sensor.Next();
  packet.set_return(1, 5, 2000, 0);
  packet.set_return(2, 7, 0, 0);
  Give(packet);
  Send(1);
  EXPECT_EQ(CountReturns(decoded.at(0)), 6 * 32 + 1);
  EXPECT_TRUE(IsReturn(decoded[0].points[3 * 32 + 7]));
}

TEST_F(DecoderTest, ReturnModeMayChangeMidStream) {
  Send(50);
  sensor.mode = ReturnMode::kDual;
  Send(100);
  ASSERT_EQ(decoded.size(), 150);
  EXPECT_NEAR(Seconds(decoded.back().turn_period), 0.1, 0.001);
  EXPECT_EQ(decoded.back().turn, 1);
  EXPECT_EQ(counts().lost, 0);
}

TEST_F(DecoderTest, NothingIsInterpolatedAcrossAJump) {
  sensor.field_of_view_deg = 92;
  Send(100);
  for (const RayBatch& packet : decoded) {
    for (const Point& point : packet.points) {
      const float azimuth_deg = Degrees(std::atan2(-point.y_m, point.x_m));
      ASSERT_TRUE(azimuth_deg > -0.01F && azimuth_deg < 92.5F) << azimuth_deg;
    }
  }
  EXPECT_EQ(decoded.at(99).turn, 5);
}

TEST_F(DecoderTest, AzimuthOfAWholeTurnIsZero) {
  sensor.azimuth_deg = 359.6;
  RawPacket packet = sensor.Next();
  packet.set_azimuth(1, kAzimuthUnitsPerTurn);
  Give(packet);
  Send(1);
  EXPECT_NEAR(decoded.at(0).aims[kChannelsPerBlock].y, 0, 1e-6);
  EXPECT_EQ(decoded[0].TurnOf(0 * kChannelsPerBlock), 0);
  EXPECT_EQ(decoded[0].TurnOf(1 * kChannelsPerBlock), 1);
  EXPECT_EQ(decoded[1].TurnOf(11 * kChannelsPerBlock), 1);
}

TEST_F(DecoderTest, MalformedDatagramsAreCountedAndChangeNothing) {
  Send(5);
  const RawPacket good = sensor.Next();
  RawPacket bad_flag = good;
  bad_flag.set_flag(11, 0);
  RawPacket past_a_turn = good;
  past_a_turn.set_azimuth(3, 36001);
  RawPacket stray_azimuth = good;
  stray_azimuth.set_azimuth(3, 20000);
  for (const RawPacket& packet : {bad_flag, past_a_turn, stray_azimuth}) Give(packet);
  for (const std::size_t size : {0, 512, 1205}) Keep(decoder.Decode(good.bytes().first(size), sensor.now));
  Give(good);

  EXPECT_EQ(counts().malformed, 6);
  EXPECT_EQ(counts().lost, 0);
  ASSERT_EQ(decoded.size(), 6);
  EXPECT_EQ(decoded.back().number, 5);
}

TEST_F(DecoderTest, RepeatedAndLatePacketsAreDecodedOnce) {
  const RawPacket first = sensor.Next();
  Give(first);
  Give(first);
  Send(3);
  Give(first);
  Send(1);
  EXPECT_EQ(decoded.size(), 5);
  EXPECT_EQ(counts().repeated, 2);
  EXPECT_EQ(decoded.back().turn, 0);
}

TEST(VelodyneDecoder, AccountsForEveryDatagramHoweverDamaged) {
  ExpectProperty([] {
    DecoderRig rig;
    constexpr int kPackets = 40;
    for (int i = 0; i < kPackets; ++i) {
      RawPacket packet = rig.sensor.Next();
      const auto noise = *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>());
      if (noise % 8 == 0) packet.set_stamp_us(noise);
      if (noise % 8 == 1) packet.set_azimuth(noise / 8 % kBlocksPerPacket, noise >> 16);
      if (noise % 8 == 2) packet.set_product(0x20 + noise / 8 % 4);
      if (noise % 8 == 3) packet.set_return_mode(static_cast<ReturnMode>(0x36 + noise / 8 % 5));
      rig.Give(packet);
    }
    rig.Finish();
    const PacketCounts& counts = rig.counts();
    RC_ASSERT(counts.decoded + counts.malformed + counts.wrong_model + counts.repeated == 1U * kPackets);
    RC_ASSERT(std::ranges::is_sorted(rig.decoded, {}, &RayBatch::time));
    for (const RayBatch& packet : rig.decoded) {
      RC_ASSERT(packet.time <= packet.arrival);
      RC_ASSERT(packet.turn_period <= 1s);
    }
  });
}

}  // namespace
}  // namespace lookout
