#include "sensors/velodyne/decoder_fixture.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using LossTest = DecoderTest;

TEST(Loss, ARunOfMissingPacketsIsCountedExactly) {
  ExpectProperty(
      [] {
        DecoderRig rig;
        rig.sensor = PacketSource(*rc::gen::element("vlp-16", "hdl-32e"));
        rig.sensor.stamp_us = kStampsPerHour - 100'000;
        const auto missing = *rc::gen::inRange<std::uint64_t>(1, 300);
        rig.Send(*rc::gen::inRange(2, 300));
        rig.Lose(missing);
        rig.Send(400);
        rig.Finish();
        RC_ASSERT(rig.counts().lost == missing);
      },
      30);
}

TEST(Loss, ACroppedFieldOfViewIsNotLoss) {
  ExpectProperty(
      [] {
        DecoderRig rig;
        rig.sensor.field_of_view_deg = *rc::gen::resize(100, rc::gen::inRange(20, 355));
        rig.sensor.turn_rate_hz = *rc::gen::element(5, 10, 20);
        rig.Send(600);
        rig.Finish();
        RC_ASSERT(rig.counts().lost == 0U);
        RC_ASSERT(rig.counts().decoded == 600U);
      },
      30);
}

TEST_F(LossTest, CroppingByWholePacketsIsNotLossButAGapInsideTheViewIs) {
  for (int i = 0; i < 1000; ++i) {
    const bool in_view = sensor.azimuth_deg > 40 && sensor.azimuth_deg < 310;
    if (in_view && i != 490) {
      Send(1);
    } else {
      Lose(1);
    }
  }
  EXPECT_EQ(counts().lost, 1);
}

TEST_F(LossTest, EveryOtherPacketMissingIsStillDecoded) {
  for (int i = 0; i < 400; ++i) {
    Send(1);
    Lose(1);
  }
  EXPECT_EQ(counts().decoded, 400);
  EXPECT_GT(counts().lost, 360);
}

TEST_F(LossTest, LonePacketsAreNotTakenForAnotherModel) {
  Send(200);
  for (int i = 0; i < 21; ++i) {
    Lose(20 + i);
    Send(1);
  }
  Finish();
  EXPECT_EQ(counts().wrong_model, 0);
  EXPECT_EQ(counts().decoded, 221);
}

TEST_F(LossTest, AStepOfTheSensorsClockIsNotLoss) {
  Send(200);
  sensor.stamp_us += 30'000;
  Send(200);
  sensor.stamp_us -= 10'000;
  Send(200);
  EXPECT_EQ(counts().decoded, 600);
  EXPECT_EQ(counts().lost, 0);
}

}  // namespace
}  // namespace lookout
