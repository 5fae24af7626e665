#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "apps/tool/tool_fixture.hpp"
#include "support/running_program.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

class SendTest : public ToolFixture {
 protected:
  void SetUp() override {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
    ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), 0);
    listener_address = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    to_listener = " --to " + listener_address;
    const timeval patience{.tv_sec = 10, .tv_usec = 0};
    ASSERT_EQ(setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience), 0);
  }
  void TearDown() override { close(listener); }

  int listener = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  std::string listener_address;
  std::string to_listener;
};

TEST_F(SendTest, DeliversEachPacketNoSoonerThanItsTime) {
  const std::array packets{sensor.Next(), sensor.Next()};
  PcapWriter writer(folder.path() / "a.pcap");
  writer.Write(packets[0].bytes(), Instant(1h));
  writer.Write(packets[1].bytes(), Instant(1h + 200ms));
  writer.Close();

  const Instant start = std::chrono::steady_clock::now();
  ASSERT_EQ(Lookout("send a.pcap" + to_listener).status, 0);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 200ms);
  for (const RawPacket& packet : packets) {
    std::array<std::byte, kPacketBytes> received{};
    ASSERT_EQ(recv(listener, received.data(), received.size(), MSG_TRUNC), kPacketBytes);
    EXPECT_TRUE(std::ranges::equal(received, packet.bytes()));
  }
}

TEST_F(SendTest, RefusesCloudsAndBadDestinations) {
  RecordCapture("a.pcap", 1);
  folder.Write("a.bin", "");
  EXPECT_EQ(Lookout("send a.bin" + to_listener).status, 2);
  for (const std::string destination : {"127.0.0.1", "127.0.0.1:", "127.0.0.1:0", "127.0.0.1:70000", ":1x"}) {
    const Outcome outcome = Lookout("send a.pcap --to " + destination);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::HasSubstr("is not HOST:PORT"));
  }
}

TEST_F(SendTest, LoopStartsAgainAtTheEnd) {
  RecordCapture("a.pcap", 2);
  const RunningProgram sender(
      {LOOKOUT_TOOL, "send", folder.path() / "a.pcap", "--loop", "--to", listener_address});
  std::array<std::array<std::byte, kPacketBytes>, 6> received{};
  for (auto& packet : received) ASSERT_EQ(recv(listener, packet.data(), packet.size(), 0), kPacketBytes);
  EXPECT_TRUE(received[0] != received[1] && received[4] == received[0] && received[5] == received[1]);
}

}  // namespace
}  // namespace lookout
