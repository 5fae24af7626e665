#include <gmock/gmock.h>

#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "core/base/input_error.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

TEST(Senders, ASecondSensorOnThePortIsCountedAndNamedButNotDecoded) {
  RunningDaemon daemon;
  const LiveSensor own(daemon.lidar_address, "127.0.0.2");
  daemon.AwaitStatus(v1::STATUS_OK);
  const LiveSensor other(daemon.lidar_address, "127.0.0.3");
  const v1::Snapshot seen = daemon.Await([](const v1::Snapshot& snapshot) {
    return snapshot.health().lidars(0).packets_from_strangers() > 300 &&
           snapshot.health().status() == v1::STATUS_OK;
  });
  EXPECT_TRUE(SeesTheBox(seen));
  EXPECT_EQ(seen.health().lidars(0).stranger(), "127.0.0.3");
  EXPECT_EQ(seen.health().lidars(0).packets_repeated(), 0);
  EXPECT_THAT(daemon.program.LoggedAfter("another sender, "),
              testing::StartsWith("127.0.0.3, were left out"));
}

TEST(Senders, NothingArrivingIsToldApartFromTheWrongSender) {
  RunningDaemon daemon({"lidars.0.sender=127.0.0.2"});
  EXPECT_THAT(daemon.program.LoggedAfter("status BLIND"),
              HasSubstr(daemon.lidar_address + " from 127.0.0.2; nothing arrives: check"));
  const LiveSensor other(daemon.lidar_address, "127.0.0.3");
  EXPECT_THAT(daemon.program.LoggedAfter("none of its own packets arrive"),
              testing::ContainsRegex("another sender, 127.0.0.3.*check the 'sender' setting"));
  const v1::Health health = daemon
                                .Await([](const v1::Snapshot& snapshot) {
                                  return snapshot.health().lidars(0).packets_from_strangers() > 100;
                                })
                                .health();
  EXPECT_EQ(health.status(), v1::STATUS_BLIND);
  EXPECT_EQ(health.lidars(0).packets_decoded(), 0);
}

TEST(Senders, TwoLidarsShareAPortAndOneOutlivesTheOther) {
  RunningDaemon daemon(
      {"lidars.0.sender=127.0.0.2", "lidars.1.listen=127.0.0.1:0", "lidars.1.sender=127.0.0.3"});
  const LiveSensor second(daemon.lidar_address, "127.0.0.3");
  {
    const LiveSensor first(daemon.lidar_address, "127.0.0.2");
    EXPECT_EQ(daemon.AwaitStatus(v1::STATUS_OK).health().lidars(1).packets_from_strangers(), 0);
  }
  const v1::Snapshot after = daemon.Await([](const v1::Snapshot& snapshot) {
    const v1::Health& health = snapshot.health();
    return health.lidars(0).status() == v1::STATUS_BLIND && health.lidars(1).status() == v1::STATUS_OK;
  });
  EXPECT_EQ(after.health().status(), v1::STATUS_DEGRADED);
  EXPECT_TRUE(SeesTheBox(after));
}

TEST(Senders, PositionPacketsReachTheLidarOfTheirSender) {
  const ListenAddress any = kOneFreePort[0].listen;
  Receiver receiver(std::vector<LidarInlet>{{any, 0x7F000002, 0}, {any, 0x7F000003}});
  const std::string& note = receiver.notes().at(0);
  for (const char* from : {"127.0.0.4", "127.0.0.3"}) {
    LoopbackSender(note.substr(note.find("127.")), from).Send(std::array<std::byte, 512>{std::byte{1}});
  }
  receiver.Run([&](Receiver::Batch batch) {
    EXPECT_EQ(batch.size(), 1);
    EXPECT_EQ(batch[0]->lidar, 1);
    receiver.Stop();
    return Instant();
  });
}

TEST(Senders, OnlyAConfiguredPositionPortIsOpenedAndItMustBeFree) {
  const Receiver first(kOneFreePort);
  EXPECT_THAT(first.notes(), testing::IsEmpty());
  const std::vector<LidarInlet> clash{
      {.listen = kOneFreePort[0].listen, .position_port = first.ports()[0].address.port}};
  EXPECT_THROW(Receiver{clash}, InputError);
}

}  // namespace
}  // namespace lookout
