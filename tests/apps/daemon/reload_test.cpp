#include <gmock/gmock.h>
#include <unistd.h>

#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/mock_systemd.hpp"
#include "apps/daemon/running_daemon.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;

class Reload : public testing::Test {
 protected:
  static std::string Zone(const std::string& name) {
    return "zones: [{name: " + name + ", polygon_m: [[3, -1], [5, -1], [5, 1], [3, 1]]}]\n";
  }

  ~Reload() override { systemd.Leave(); }

  std::vector<std::string> Command() {
    std::vector<std::string> command = systemd.Daemon();
    command.insert(command.end(), {"--config", folder.Write("robot.yaml", Zone("first"))});
    return command;
  }

  void ReloadWith(const std::string& text) {
    folder.Write("robot.yaml", text);
    daemon.program.Signal(SIGHUP);
    EXPECT_TRUE(systemd.Hears("RELOADING=1"));
  }

  v1::Snapshot AwaitZone(const std::string& name) {
    return daemon.Await([&](const v1::Snapshot& snapshot) {
      systemd.DropNotices();
      return snapshot.zones_size() == 1 && snapshot.zones(0).name() == name && SeesTheBox(snapshot);
    });
  }

  ScratchFolder folder;
  MockSystemd systemd;
  RunningDaemon daemon{{}, Command()};
  LiveSensor sensor{daemon.lidar_address};
};

TEST_F(Reload, ChangesZonesWithoutLosingATrackAndNamesWhatNeedsARestart) {
  const v1::Snapshot before = AwaitZone("first");
  ReloadWith(Zone("second") + "tracking: {association: jpda}");
  EXPECT_TRUE(systemd.Hears("restart to apply the change of tracking.association"));
  EXPECT_TRUE(systemd.Hears("READY=1"));
  const v1::Snapshot after = AwaitZone("second");
  EXPECT_EQ(after.run_id(), before.run_id());
  EXPECT_TRUE(std::ranges::any_of(after.tracks(), [&](const v1::Track& track) {
    return std::ranges::count(before.tracks(), track.id(), &v1::Track::id) > 0;
  }));
}

TEST_F(Reload, ABadFileLeavesTheOldSettingsAndShowsUntilItIsMended) {
  ReloadWith(Zone("second") + "zone: []");
  EXPECT_TRUE(systemd.Hears("the reload failed"));
  EXPECT_THAT(daemon.program.LoggedAfter("stay in force"), HasSubstr("robot.yaml:2: zone: unknown key"));
  AwaitZone("first");

  ReloadWith(Zone("third"));
  std::string status;
  EXPECT_TRUE(Eventually([&] { return (status = systemd.Next().value_or("")).starts_with("STATUS="); }));
  EXPECT_THAT(status, testing::Not(HasSubstr("Settings")));
  AwaitZone("third");
}

TEST(ReloadRequest, SucceedsOnlyIfAllOfTheFileIsInForce) {
  const ScratchFolder folder;
  const RunningDaemon daemon({}, {LOOKOUT_DAEMON, "--config", folder.Write("robot.yaml", "")});
  const auto status_with = [&](const std::string& text) {
    folder.Write("robot.yaml", text);
    return RunningProgram({LOOKOUT_DAEMON, "--reload", std::to_string(daemon.program.pid())}).ExitStatus();
  };
  EXPECT_EQ(status_with("zone: []"), 2);
  EXPECT_EQ(status_with("vehicle: {headroom_m: 3}"), 2);
  EXPECT_EQ(status_with("zones: []"), 0);
}

TEST(ReloadRequest, RefusesAZoneWhoseObjectTheRunningStepWouldHide) {
  const ScratchFolder folder;
  const RunningDaemon daemon(
      {}, {LOOKOUT_DAEMON, "--config", folder.Write("robot.yaml", "vehicle: {step_m: 0.3}")});
  folder.Write("robot.yaml", "zones: [{name: low, polygon_m: [[3, -1], [5, -1], [5, 1]]}]");
  daemon.program.Signal(SIGHUP);
  EXPECT_THAT(daemon.program.LoggedAfter("stay in force"), HasSubstr("a step of 0.3 m would hide"));
}

TEST(ReloadRequest, SparesAProcessThatIsNoDaemon) {
  EXPECT_EQ(RunningProgram({LOOKOUT_DAEMON, "--reload", std::to_string(getpid())}).ExitStatus(), 2);
}

}  // namespace
}  // namespace lookout
