#include <gmock/gmock.h>
#include <linux/videodev2.h>

#include <thread>

#include "apps/daemon/receiver.hpp"
#include "apps/setup/camera_check.hpp"
#include "apps/setup/check.hpp"
#include "support/loopback_sender.hpp"
#include "support/mock_camera.hpp"
#include "support/packet_source.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Each test has a loopback address of its own, so that the sensors' usual ports are free on it.
class Listening : public testing::Test {
 protected:
  void Send(std::uint16_t port, const std::string& from = "127.0.0.2", bool only_positions = false) {
    senders.emplace_back(
        [destination = host + ":" + std::to_string(port), from, only_positions](const std::stop_token& stop) {
          LoopbackSender sender(destination, from);
          PacketSource sensor;
          std::array<std::byte, kPositionPacketBytes> position{};
          position[kPositionStampOffset] = std::byte{1};
          for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms))
            only_positions ? sender.Send(position) : sender.Send(sensor.Next().bytes());
        });
  }

  [[nodiscard]] Findings Check(const std::string& more = "") const {
    return CheckInstallation(ReadConfig(YamlDocument("lidars: [{listen: '" + host + ":22368'" + more +
                                                         "}]\npublish: {endpoint: 'ipc://" +
                                                         (folder.path() / "none").string() + "'}",
                                                     "robot.yaml")),
                             500ms);
  }

  ScratchFolder folder;
  std::string host =
      "127.8." + std::to_string(getpid() / 250 % 250) + "." + std::to_string(1 + getpid() % 250);
  std::vector<std::jthread> senders;
};

TEST_F(Listening, SaysWhereItListenedWhenNothingArrives) {
  const Findings findings = Check();
  EXPECT_THAT(findings.Text(), HasSubstr("Nothing arrives on " + host + ":22368"));
  EXPECT_EQ(findings.fault_count(), 1);
}

TEST_F(Listening, FindsDataOnAnotherPort) {
  Send(22369);
  EXPECT_EQ(Check().Fixed().inlets[0].listen.port, 22369);
}

TEST_F(Listening, FindsDataFromAnotherAddress) {
  Send(22368);
  const Findings findings = Check(", sender: 127.0.0.3");
  EXPECT_THAT(findings.Text(), HasSubstr("from 127.0.0.2, but 'sender' is 127.0.0.3"));
  EXPECT_EQ(findings.Fixed().inlets[0].sender, 0x7F000002);
}

TEST_F(Listening, NamesASecondLidarOnTheSamePort) {
  Send(22368);
  Send(22368, "127.0.0.3");
  EXPECT_THAT(Check(", sender: 127.0.0.2").Text(),
              testing::AllOf(HasSubstr("Another lidar, at 127.0.0.3"), HasSubstr("It is a vlp-16")));
}

TEST_F(Listening, TellsOfPositionPacketsAloneOnEitherPort) {
  Send(kPositionPort, "127.0.0.2", /*only_positions=*/true);
  EXPECT_THAT(Check().Text(), HasSubstr("Only position or IMU packets arrive, from 127.0.0.2 on port 8308"));
  Send(22368, "127.0.0.2", /*only_positions=*/true);
  EXPECT_THAT(Check().Text(), HasSubstr("telemetry port"));
}

TEST_F(Listening, SaysThatAnotherProgramHasThePort) {
  const std::vector<LidarInlet> inlets{{.listen = {host, 22368}}};
  const Receiver other(inlets);
  EXPECT_THAT(Check().Text(), HasSubstr("already in use"));
}

TEST(CameraCheck, NamesACameraThatLacksItsCalibratedSize) {
  const ScratchFolder devices;
  Config config;
  config.cameras.push_back(
      {.device = devices.Write("video0\nlidars: 1", ""), .intrinsics = Intrinsics::Ideal(64, 48, 1)});
  MockCamera camera;
  Findings findings(config);
  CheckCameras(config, camera, devices.path(), findings);
  EXPECT_EQ(findings.fault_count(), 0);
  camera.modes[0].width_px = 32;
  CheckCameras(config, camera, devices.path(), findings);
  EXPECT_EQ(findings.fault_count(), 1);
  EXPECT_NO_THROW(ReadConfig(YamlDocument(findings.Text(), "printed.yaml")));
}

}  // namespace
}  // namespace lookout
