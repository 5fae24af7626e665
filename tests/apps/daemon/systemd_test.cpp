#include <gmock/gmock.h>

#include <atomic>
#include <cstdlib>

#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/mock_systemd.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "apps/daemon/service_manager.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

TEST(UnderSystemd, IsReadyAndFeedsTheWatchdogWithoutASensorAndShowsItsHealth) {
  MockSystemd systemd;
  RunningDaemon daemon({}, systemd.Daemon());
  EXPECT_TRUE(systemd.Hears("READY=1"));
  EXPECT_TRUE(systemd.Hears("STATUS=status BLIND. Lidar 0 on " + daemon.lidar_address));
  for (int i = 0; i < 2; ++i) EXPECT_TRUE(systemd.Hears("WATCHDOG=1"));
  const LiveSensor sensor(daemon.lidar_address);
  EXPECT_TRUE(systemd.Hears("STATUS=status OK"));
  daemon.program.Signal(SIGTERM);
  EXPECT_TRUE(systemd.Hears("STOPPING=1"));
  systemd.Leave();
}

TEST(UnderSystemd, OnlyAMistakeInTheSettingsRulesOutAnotherTry) {
  const MockSystemd systemd;
  const RunningDaemon first;
  const auto status_with = [&](const std::string& setting) {
    return RunningProgram(OnLoopback(systemd.Daemon(), {setting})).ExitStatus();
  };
  EXPECT_EQ(status_with("lidars.0.listen=" + first.lidar_address), 1);
  EXPECT_TRUE(systemd.Hears("STATUS=cannot listen on UDP"));
  EXPECT_EQ(status_with("publish.endpoint=" + first.endpoint), 1);
  EXPECT_EQ(status_with("publish.rate_hz=500"), 2);
}

TEST(UnderSystemd, JournalLinesHaveAPriorityAndNoTime) {
  const RunningDaemon daemon({}, {"bash", "-c", R"(JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/2) exec "$@")",
                                  "bash", LOOKOUT_DAEMON});
  EXPECT_THAT(daemon.program.Errors(), testing::StartsWith("<6>Lookout "));
  EXPECT_THAT(daemon.program.LoggedAfter("<4>status BLIND"), testing::HasSubstr("check its power"));
}

// NOLINTBEGIN(concurrency-mt-unsafe): the environment changes only while there is one thread.
TEST(Watchdog, GoesHungryWhileAnyOneCountStands) {
  const MockSystemd systemd;
  setenv("NOTIFY_SOCKET", systemd.path().c_str(), 1);
  setenv("WATCHDOG_USEC", "20000", 1);
  {
    std::atomic<std::uint64_t> looks = 0;
    std::atomic<std::uint64_t> stuck = 0;
    const Watchdog watchdog([&] { return Watchdog::Counts{++looks, stuck}; });
    ASSERT_TRUE(Eventually([&] { return looks > 10; }));
    EXPECT_EQ(systemd.Next(), std::nullopt);
    ++stuck;
    EXPECT_TRUE(systemd.Hears("WATCHDOG=1"));
  }
  unsetenv("NOTIFY_SOCKET");
  unsetenv("WATCHDOG_USEC");
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace
}  // namespace lookout
