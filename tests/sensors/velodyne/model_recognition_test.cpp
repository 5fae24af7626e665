#include <gmock/gmock.h>

#include "sensors/velodyne/decoder_fixture.hpp"

namespace lookout {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using RecognitionTest = DecoderTest;

TEST(Recognition, KnowsEveryModelInEveryModeFromItsFirstPacket) {
  for (const LidarModel& model : LidarModels()) {
    for (const ReturnMode mode : {ReturnMode::kStrongest, ReturnMode::kLast, ReturnMode::kDual}) {
      for (const std::uint8_t product : {model.product, model.old_firmware_product}) {
        DecoderRig rig(model);
        rig.sensor.mode = mode;
        rig.sensor.product = product;
        rig.Send(2);
        EXPECT_EQ(rig.model_name(), model.name) << model.name;
        EXPECT_EQ(rig.decoded.size(), 2);
      }
    }
  }
}

TEST(Recognition, ARecordingOfOnePacketIsDecoded) {
  for (const LidarModel& model : LidarModels()) {
    DecoderRig rig(model);
    rig.sensor.product = model.old_firmware_product;
    rig.Send(1);
    rig.Finish();
    EXPECT_EQ(rig.model_name(), model.name);
    EXPECT_EQ(rig.decoded.size(), 1);
  }
}

TEST_F(RecognitionTest, AGapThatFitsTwoModelsDecidesNothing) {
  sensor = PacketSource("hdl-32e");
  Send(1);
  Lose(11);  // Twelve of its periods are five of a VLP-16.
  Send(1);
  EXPECT_EQ(model_name(), "none");
  Send(1);
  EXPECT_EQ(model_name(), "hdl-32e");
  EXPECT_EQ(decoded.size(), 3);
}

TEST_F(RecognitionTest, ASwappedSensorIsFollowedEvenWithTheSameProductByte) {
  sensor.product = 0x21;
  Send(10);
  EXPECT_EQ(decoder.beams().elevations_rad.size(), 16);
  sensor.model = FindLidarModel("hdl-32e");
  sensor.stamp_us = 77'000'000;
  Send(10);
  EXPECT_EQ(decoder.beams().elevations_rad.size(), 32);
  ASSERT_EQ(decoded.size(), 20);
  EXPECT_EQ(std::ranges::max(decoded[10].rings), 31);
}

TEST_F(RecognitionTest, ARebootLosesNothing) {
  Send(10);
  sensor.stamp_us = 0;
  sensor.now += std::chrono::seconds(20);
  Send(10);
  EXPECT_EQ(decoded.size(), 20);
  EXPECT_EQ(counts().lost, 0);
}

TEST_F(RecognitionTest, StampsThatStandStillLeaveItToTheProductByte) {
  for (int i = 0; i < 10; ++i) {
    sensor.stamp_us = 0;
    Send(1);
  }
  EXPECT_EQ(decoded.size(), 10);
}

TEST_F(RecognitionTest, RoughStampsAreAccepted) {
  sensor = PacketSource("hdl-32e");
  for (int i = 0; i < 10; ++i) {
    sensor.stamp_us += i % 2 == 0 ? 40 : -40;
    Send(1);
  }
  EXPECT_EQ(decoded.size(), 10);
}

TEST_F(RecognitionTest, AnUnknownProductIsNotDecoded) {
  sensor.product = 0x31;
  Send(10);
  Finish();
  EXPECT_TRUE(decoded.empty());
  EXPECT_EQ(counts().wrong_model, 10);
}

TEST_F(RecognitionTest, AKnownProductWithAnotherSpacingIsNotDecoded) {
  LidarModel other = *sensor.model;
  other.step_period_us /= 2;
  sensor.model = &other;
  Send(10);
  Finish();
  EXPECT_TRUE(decoded.empty());
  EXPECT_EQ(counts().wrong_model, 10);
}

TEST_F(RecognitionTest, ASecondBankOfLasersIsAnotherModel) {
  RawPacket packet = sensor.Next();
  packet.set_flag(1, kFirstBankFlag - kBankFlagStep);
  Give(packet);
  EXPECT_EQ(counts().wrong_model, 1);
}

TEST_F(RecognitionTest, AConfiguredModelRefusesOthers) {
  decoder = VelodyneDecoder({.model = "hdl-32e"});
  sensor.product = 0x21;
  Send(10);
  Finish();
  EXPECT_TRUE(decoded.empty());
  EXPECT_EQ(counts().wrong_model, 10);
}

TEST(Recognition, EveryOtherConfiguredModelIsRefusedAndBothAreNamed) {
  for (const LidarModel& sender : LidarModels()) {
    for (const LidarModel& configured : LidarModels()) {
      if (configured.family() == sender.family()) continue;
      for (const std::uint8_t product : {sender.product, sender.old_firmware_product}) {
        DecoderRig rig(sender);
        rig.decoder = VelodyneDecoder({.model = std::string(configured.name)});
        rig.sensor.product = product;
        rig.Send(11);
        rig.Finish();
        EXPECT_EQ(rig.counts().wrong_model, 11);
        EXPECT_THAT(rig.decoder.Status({}).refusal.InWords(),
                    AllOf(HasSubstr(std::string(sender.family())), HasSubstr(std::string(configured.name))));
      }
    }
  }
}

TEST(Recognition, AnHdl64eNeedsItsCalibration) {
  for (const LidarModel& model : LidarModels()) {
    DecoderRig rig;
    rig.sensor = PacketSource(model);
    rig.Send(5);
    EXPECT_EQ(rig.decoded.empty(), model.name == "hdl-64e");
    EXPECT_EQ(rig.decoder.Status({}).refusal.cause == RefusedSender::Cause::kNoCalibration,
              model.name == "hdl-64e");
  }
}

TEST_F(RecognitionTest, ACalibrationForAnotherModelIsRefusedEvenWithItsProductByte) {
  decoder = VelodyneDecoder(WithCalibration(FindLidarModel("hdl-32e")->lasers));
  sensor.product = 0x21;
  Send(11);
  Finish();
  EXPECT_TRUE(decoded.empty());
  EXPECT_THAT(decoder.Status({}).refusal.InWords(),
              AllOf(HasSubstr("vlp-16"), HasSubstr("is for the hdl-32e")));
}

TEST_F(RecognitionTest, ASecondSensorOnThePortIsNotMixedIn) {
  PacketSource other;
  other.stamp_us = 9'000'000;
  other.distance = 0;
  Send(2);
  for (int i = 0; i < 20; ++i) {
    Give(other.Next());
    Send(1);
  }
  EXPECT_EQ(decoded.size(), 22);
  EXPECT_EQ(counts().wrong_model, 20);
}

}  // namespace
}  // namespace lookout
