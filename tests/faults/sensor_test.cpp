#include <atomic>
#include <random>

#include "faults/fault_case.hpp"

namespace lookout {
namespace {

TEST(SensorFaults, GoneIsBlindAndBackIsOk) {
  FaultCase rig;
  rig.sensor->Unplug();
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  rig.Watch(600ms);
  rig.sensor->Mend();
  EXPECT_EQ(LidarOf(rig.AwaitRecovery()).packets_wrong_model(), 0);
}

TEST(SensorFaults, ARebootIsNeitherLossNorAnotherModel) {
  FaultCase rig;
  rig.sensor->Reboot();
  rig.Watch(300ms);
  rig.sensor->Unplug();
  rig.Watch(300ms);
  rig.sensor->Reboot();
  rig.sensor->Mend();
  const v1::Snapshot after = rig.AwaitRecovery();
  EXPECT_LE(LidarOf(after).packets_lost(), DroppedOnTheHost(after));
  EXPECT_EQ(LidarOf(after).packets_wrong_model(), 0);
  EXPECT_NEAR(LidarOf(after).turn_rate_hz(), 10, 0.2);
}

TEST(SensorFaults, OneOnAnotherAddressIsNamedAndThenFollowed) {
  FaultCase rig;
  rig.sensor->SendFrom("127.0.0.3");
  EXPECT_EQ(LidarOf(rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA)).stranger(), "127.0.0.3");
  rig.AwaitRecovery();
}

TEST(SensorFaults, AConfiguredAddressIsWaitedFor) {
  FaultCase rig({.settings = {"lidars.0.sender=127.0.0.1"}});
  rig.sensor->Suffer({.is_cut = true});
  rig.sensor->SendFrom("127.0.0.3");
  rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
  EXPECT_EQ(LidarOf(rig.Watch(300ms)).stranger(), "127.0.0.3");
  rig.sensor->Mend();
  rig.sensor->SendFrom("127.0.0.1");
  rig.AwaitRecovery();
}

struct Loss {
  int percent = 0;
  int burst = 1;  // Packets that are lost together.
};

void PrintTo(const Loss& loss, std::ostream* out) {
  *out << loss.percent << "PercentIn" << loss.burst << "s";
}

class PacketLoss : public testing::TestWithParam<Loss> {};

TEST_P(PacketLoss, IsCountedAndNamedAndLeavesNothingBehind) {
  std::atomic<std::uint64_t> lost = 0;
  FaultCase rig;
  rig.sensor->Suffer({.loses = [&lost, loss = GetParam(), dice = std::mt19937(1), number = 0,
                                is_lost = false](const RawPacket&) mutable {
    if (number++ % loss.burst == 0) is_lost = static_cast<int>(dice() % 100) < loss.percent;
    lost += static_cast<int>(is_lost);
    return is_lost;
  }});
  rig.Await(v1::STATUS_DEGRADED, v1::REASON_PACKET_LOSS);
  rig.Watch(400ms);
  rig.sensor->Mend();

  rig.Watch(300ms);
  const v1::Snapshot after = rig.AwaitRecovery();
  EXPECT_NEAR(LidarOf(after).packets_lost(), lost, 0.05 * lost + DroppedOnTheHost(after));
  EXPECT_EQ(LidarOf(after).packets_wrong_model(), 0);
}

INSTANTIATE_TEST_SUITE_P(, PacketLoss,
                         testing::Values(Loss{1}, Loss{10}, Loss{50}, Loss{1, 5}, Loss{10, 20},
                                         Loss{50, 40}));

TEST(Flood, OfRepeatsIsCountedAndChangesNothing) {
  FaultCase rig;
  rig.sensor->Suffer({.copies = 10});
  EXPECT_GT(LidarOf(rig.Watch(700ms)).packets_repeated(), 0);
  rig.sensor->Mend();
  rig.AwaitRecovery();
}

TEST(Flood, FromAStrangerNeverPassesForTheSensor) {
  FaultCase rig;
  {
    UdpSensor stranger(TheYard(), rig.lidar_address, "127.0.0.3");
    stranger.Suffer({.pace = 10});
    rig.Await("the stranger",
              [](const v1::Snapshot& snapshot) { return LidarOf(snapshot).packets_from_strangers() > 3000; });
    rig.sensor->Unplug();
    rig.Await(v1::STATUS_BLIND, v1::REASON_NO_DATA);
    rig.sensor->Mend();
  }
  rig.AwaitRecovery();
}

TEST(Flood, OfSoundPacketsBuildsUpNoDelay) {
  FaultCase rig;
  rig.sensor->Suffer({.pace = 10});
  rig.Await(v1::STATUS_BLIND, v1::REASON_WRONG_RATE);
  rig.Watch(1200ms);
  rig.sensor->Mend();
  rig.AwaitRecovery();
}

}  // namespace
}  // namespace lookout
