#include "apps/viewer/replay_show.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "io/recordings/capture/pcap_writer.hpp"
#include "support/eventually.hpp"
#include "support/packet_source.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

// Three bursts of half a second, at 0, 30 and 60 s.
class LongRecording : public testing::Test {
 protected:
  LongRecording() {
    PcapWriter writer(folder.path() / "long.pcap");
    PacketSource sensor;
    for (int i = 0; i < 3 * 375; ++i) {
      const RawPacket packet = sensor.Next();
      writer.Write(packet.bytes(), sensor.now + std::chrono::milliseconds(29'500) * (i / 375));
    }
    writer.Close();
    show.emplace(folder.path() / "long.pcap", Config{});
    thread = std::jthread([this] { show->Run(board); });
    EXPECT_TRUE(Eventually([&] { return board.frame() != nullptr; }));
  }
  void TearDown() override { board.Close(); }

  // Returns the time that is then shown, with its scenery.
  double After(const std::string& command) {
    const FrameBytes before = board.frame();
    board.Ask(command);
    EXPECT_TRUE(Eventually([&] { return board.frame() != before; }));
    const std::string frame = *board.frame();
    EXPECT_THAT(frame, testing::HasSubstr(R"("snapshot":{)")) << command;
    return std::stod(frame.substr(frame.find("timeS") + 7, 20));
  }

  ScratchFolder folder;
  Board board;
  std::optional<ReplayShow> show;
  std::jthread thread;
};

TEST_F(LongRecording, SeeksFarEitherWayAndPastBothEnds) {
  const double first_s = After("pause");
  EXPECT_NEAR(After("seek 30.3"), 30.3, 0.1);
  EXPECT_NEAR(After("seek 1e9"), 60.5, 0.1);
  EXPECT_NEAR(After("step 1"), 60.5, 0.1);
  EXPECT_NEAR(After("step -1"), 60.4, 0.11);
  EXPECT_NEAR(After("seek 0.4"), 0.4, 0.1);
  EXPECT_EQ(After("seek -5"), first_s);
  EXPECT_EQ(After("step -1"), first_s);
  EXPECT_EQ(After("seek nan"), first_s);
}

}  // namespace
}  // namespace lookout
