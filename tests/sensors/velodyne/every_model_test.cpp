#include <array>
#include <cmath>

#include "sensors/velodyne/decoder_fixture.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

template <typename Check>
void ForEachModelAndRate(Check check) {
  for (const LidarModel& model : LidarModels()) {
    for (const double rate_hz : {5, 20}) {
      SCOPED_TRACE(testing::Message() << model.name << " (" << model.step_period_us << " us) at " << rate_hz);
      DecoderRig rig(model);
      rig.sensor.turn_rate_hz = rate_hz;
      check(rig);
    }
  }
}

void SendTurns(DecoderRig& rig, double turns) {
  const Instant end = rig.sensor.now + FromSeconds(turns / rig.sensor.turn_rate_hz);
  while (rig.sensor.now < end) {
    rig.decoded.clear();
    rig.Send(1);
  }
}

void ExpectWholeStream(const DecoderRig& rig, std::uint32_t turns) {
  const PacketCounts& counts = rig.counts();
  EXPECT_EQ(counts.lost + counts.malformed + counts.repeated + counts.wrong_model, 0);
  ASSERT_FALSE(rig.decoded.empty());
  EXPECT_EQ(rig.decoded.back().turn, turns);
  EXPECT_NEAR(Seconds(rig.decoded.back().turn_period) * rig.sensor.turn_rate_hz, 1, 0.03);
}

TEST(EveryModel, SwitchesReturnModeInMidStream) {
  ForEachModelAndRate([](DecoderRig& rig) {
    for (std::uint32_t turns = 1;
         const ReturnMode mode : {ReturnMode::kDual, ReturnMode::kLast, ReturnMode::kDual}) {
      rig.sensor.mode = mode;
      SendTurns(rig, 1.1);
      ExpectWholeStream(rig, turns++);
    }
  });
}

TEST(EveryModel, ACroppedFieldOfViewKeepsItsTurnsAndIsNotLoss) {
  for (const ReturnMode mode : {ReturnMode::kStrongest, ReturnMode::kDual}) {
    ForEachModelAndRate([&](DecoderRig& rig) {
      rig.sensor.mode = mode;
      rig.sensor.field_of_view_deg = 100;
      SendTurns(rig, 3.2);
      ExpectWholeStream(rig, 3);
    });
  }
}

TEST(EveryModel, TimeRunsEvenlyThroughTheTopOfTheHour) {
  ForEachModelAndRate([](DecoderRig& rig) {
    const double period_us = rig.sensor.model->PacketPeriodUs();
    rig.sensor.stamp_us = kStampsPerHour - 10.5 * period_us;
    rig.sensor.now = Instant(1h) - FromSeconds(5e-6 * period_us);
    rig.Send(20);
    ExpectWholeStream(rig, 0);
    ASSERT_EQ(rig.decoded.size(), 20);
    for (std::size_t i = 1; i < rig.decoded.size(); ++i) {
      EXPECT_NEAR(1e6 * Seconds(rig.decoded[i].time - rig.decoded[i - 1].time), period_us, 3);
    }
  });
}

TEST(EveryModel, CountsLostRepeatedAndLatePackets) {
  ForEachModelAndRate([](DecoderRig& rig) {
    SendTurns(rig, 1.2);
    rig.Lose(3);
    rig.Send(2);
    const RawPacket late = rig.sensor.Next();
    const RawPacket twice = rig.sensor.Next();
    for (const RawPacket& packet : {twice, late, twice}) rig.Give(packet);
    rig.Send(2);
    EXPECT_EQ(rig.counts().lost, 4);
    EXPECT_EQ(rig.counts().repeated, 2);
    EXPECT_EQ(rig.counts().wrong_model, 0);
    EXPECT_EQ(rig.decoded.back().turn, 1);
  });
}

TEST(Vls128, TheFiringPeriodOfItsFirmwareIsMeasured) {
  for (const double period_us : {53.3, 57.8}) {
    for (const ReturnMode mode : {ReturnMode::kStrongest, ReturnMode::kDual}) {
      LidarModel firmware = *FindLidarModel("vls-128");
      firmware.step_period_us = period_us;
      DecoderRig rig(firmware);
      rig.sensor.mode = mode;
      SendTurns(rig, 1.2);
      ExpectWholeStream(rig, 1);
      rig.Lose(50);
      rig.Send(2);
      EXPECT_EQ(rig.counts().lost, 50);
    }
  }
}

TEST_F(DecoderTest, AVlp32cCountsInFourMillimetres) {
  sensor = PacketSource("vlp-32c");
  sensor.distance = 2500;
  Send(2);
  const Point& level = decoded.at(0).points[5];
  EXPECT_NEAR(std::hypot(level.x_m, level.y_m), 10, 0.001);
}

TEST(Hdl64e, NearCorrectionsApplyInFullAtTheNearTargetAndNotFarAway) {
  Lasers lasers = Hdl64eLasers();
  lasers[0] = {.range_correction_m = 1, .near_x_correction_m = 0.05F};
  for (const auto& [distance, x_m] : {std::pair{465, 1.98}, std::pair{15000, 31.0}}) {
    DecoderRig rig(*FindLidarModel("hdl-64e"));
    rig.decoder = VelodyneDecoder(WithCalibration(lasers));
    rig.sensor.distance = distance;
    rig.Send(2);
    EXPECT_NEAR(rig.decoded.at(0).points[0].x_m, x_m, 1e-4);
  }
}

TEST_F(DecoderTest, PositionPacketsGiveThePpsStateWhileTheyCome) {
  EXPECT_EQ(decoder.Status(sensor.now).pps, PpsState::kUnknown);
  std::array<std::byte, kPositionPacketBytes> position{};
  EXPECT_FALSE(IsPositionPacket(position));
  position[kPositionStampOffset] = std::byte{1};
  for (std::uint8_t code = 0; const PpsState state : {PpsState::kAbsent, PpsState::kSynchronising,
                                                      PpsState::kLocked, PpsState::kError}) {
    position[kPpsOffset] = std::byte{code++};
    EXPECT_TRUE(decoder.Decode(position, sensor.now).empty());
    EXPECT_EQ(decoder.Status(sensor.now + 1s).pps, state);
  }
  EXPECT_EQ(counts().malformed, 0);
  EXPECT_EQ(decoder.Status(sensor.now + 3s).pps, PpsState::kUnknown);
}

}  // namespace
}  // namespace lookout
