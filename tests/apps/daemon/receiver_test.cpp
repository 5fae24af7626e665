#include "apps/daemon/receiver.hpp"

#include <gmock/gmock.h>

#include <vector>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {
namespace {

void SendBytes(UdpSender& sender, std::size_t size) { sender.Send(std::vector<std::byte>(size), {}); }

std::vector<ReceivedDatagram> ReceiveSome(Receiver& receiver, std::size_t count) {
  std::vector<ReceivedDatagram> received;
  receiver.Run([&](Receiver::Batch batch) {
    for (const ReceivedDatagram* datagram : batch) received.push_back(*datagram);
    if (received.size() >= count) receiver.Stop();
    return Instant();
  });
  return received;
}

TEST(Receiver, TakesDatagramsOfAnySizeWhole) {
  Receiver receiver(kOneFreePort);
  UdpSender sender(DestinationOf(receiver.ports()[0]));
  for (const std::size_t size : {0, 1205, 1206, 1207, 65507}) SendBytes(sender, size);
  std::vector<std::size_t> sizes;
  for (const ReceivedDatagram& datagram : ReceiveSome(receiver, 5)) sizes.push_back(datagram.payload.size());
  EXPECT_THAT(sizes, testing::ElementsAre(0, 1205, 1206, 1207, 65507));
}

TEST(Receiver, TellsLidarsApartAndOrdersThemByArrival) {
  Receiver receiver(std::vector<LidarInlet>(2, kOneFreePort[0]));
  std::array senders{UdpSender(DestinationOf(receiver.ports()[0])),
                     UdpSender(DestinationOf(receiver.ports()[1]))};
  const Instant before = Now();
  for (const std::size_t lidar : {1, 0, 1, 0}) SendBytes(senders[lidar], lidar);

  const std::vector<ReceivedDatagram> received = ReceiveSome(receiver, 4);
  EXPECT_TRUE(std::ranges::is_sorted(received, {}, &ReceivedDatagram::arrival));
  for (const ReceivedDatagram& datagram : received) {
    EXPECT_EQ(datagram.lidar, datagram.payload.size());
    EXPECT_THAT(datagram.arrival, testing::AllOf(testing::Ge(before), testing::Le(Now())));
  }
}

TEST(Receiver, CountsWhatTheKernelDropped) {
  Receiver receiver(kOneFreePort);
  UdpSender sender(DestinationOf(receiver.ports()[0]));
  const std::uint64_t too_many = 4 * Receiver::kWantedBufferBytes / kPacketBytes;
  for (std::uint64_t i = 0; i < too_many; ++i) SendBytes(sender, kPacketBytes);

  ReceivedDatagram after;
  receiver.Run([&](Receiver::Batch batch) {
    SendBytes(sender, 1);
    const auto found =
        std::ranges::find(batch, 1, [](const ReceivedDatagram* each) { return each->payload.size(); });
    if (found != batch.end()) {
      after = **found;
      receiver.Stop();
    }
    return Instant();
  });
  EXPECT_GT(after.socket_drops, 0);
  EXPECT_GE(after.number + after.socket_drops, too_many);
}

}  // namespace
}  // namespace lookout
