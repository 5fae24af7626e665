#include <gmock/gmock.h>

#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "io/wire/stream_tap.hpp"

namespace lookout {
namespace {

TEST(SensorStream, GivesASubscriberTheConfigurationAndThePackets) {
  RunningDaemon daemon({"lidars.0.mount.z_m=1.03"});
  const LiveSensor sensor(daemon.lidar_address);
  StreamTap tap(StreamEndpoint(daemon.endpoint, daemon.Await(SeesTheBox).stream_port()), std::nullopt);
  std::string configuration;
  int packets = 0;
  EXPECT_TRUE(Eventually([&] {
    const v1::SensorStream message = tap.Receive(std::chrono::milliseconds(100)).value_or(v1::SensorStream());
    configuration += message.setup().configuration();
    for (const v1::RecordedInput& input : message.inputs())
      packets += static_cast<int>(IsDataPacket(std::as_bytes(std::span(input.datagram().payload()))));
    return packets > 100 && !configuration.empty();
  }));
  EXPECT_THAT(configuration, testing::HasSubstr("z_m: 1.03"));
}

TEST(SensorStream, LetsACheckListenWhileTheDaemonHasThePort) {
  RunningDaemon daemon;
  const LiveSensor sensor(daemon.lidar_address);
  daemon.Await(SeesTheBox);
  RunningProgram check({LOOKOUT_TOOL, "check", "--listen-seconds", "1.5", "--set",
                        "lidars.0.listen=" + daemon.lidar_address, "--set",
                        "publish.endpoint=" + daemon.endpoint});
  check.ExitStatus();
  EXPECT_THAT(check.Output(), testing::AllOf(testing::HasSubstr("The daemon has the ports"),
                                             testing::HasSubstr("It is a vlp-16")));
}

}  // namespace
}  // namespace lookout
