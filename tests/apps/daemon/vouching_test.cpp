#include <gmock/gmock.h>

#include <set>
#include <variant>

#include "apps/daemon/confirmation_desk.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/log.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "core/base/input_error.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "io/store/run_marker.hpp"
#include "io/wire/key_files.hpp"
#include "lookout/client/confirmation.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// Its zone lies in the blind cone, away from all that is in LiveSensor's yard.
constexpr const char* kRobotWithANearZone =
    "zones: [{name: near, polygon_m: [[0.3, -1.3], [1, -1.3], [1, -0.6], [0.3, -0.6]]}]";

template <typename T>
int CountRecorded(const std::filesystem::path& path) {
  int count = 0;
  const auto recording = OpenRecording(path);
  while (const auto input = recording->Next()) count += std::holds_alternative<T>(*input) ? 1 : 0;
  return count;
}

bool ReplayStartsClear(const std::filesystem::path& path) {
  return ReadConfig(YamlDocument::FromStored(StoredConfigurationOf(path).value(), path))
      .perception.starts_clear;
}

std::string ReplayedJson(const std::filesystem::path& path) {
  RunningProgram replay({LOOKOUT_TOOL, "replay", "--json", path});
  EXPECT_EQ(replay.ExitStatus(), 0) << replay.Errors();
  return replay.Output();
}

bool HasAClearZone(const v1::Snapshot& snapshot) { return snapshot.zones(0).state() == v1::ZONE_STATE_CLEAR; }

bool IsWarm(const v1::Snapshot& snapshot) {
  return snapshot.scan_index() > 5 && snapshot.health().status() == v1::STATUS_OK;
}

TEST(Confirm, IsTakenOnceByTheDaemonThatWasAskedAndIsLoggedAndRecorded) {
  const ScratchFolder folder;
  const std::string over_ipc = "ipc://" + (folder.path() / "snapshots").string();
  for (const auto& [name, endpoint] :
       {std::pair<std::string, std::string>("tcp", "tcp://127.0.0.1:0"), {"ipc", over_ipc}}) {
    const RunningDaemon other;
    RunningDaemon daemon(
        {"publish.endpoint=" + endpoint, "recording.folder=" + (folder.path() / name).string()});
    daemon.AwaitStatus(v1::STATUS_BLIND);
    RunningProgram confirm({LOOKOUT_TOOL, "confirm", daemon.endpoint});
    EXPECT_EQ(confirm.ExitStatus(), 0) << confirm.Errors();
    daemon.Stop();
    EXPECT_THAT(daemon.program.Errors(), HasSubstr("confirmed from this computer"));
    EXPECT_THAT(other.program.Errors(), testing::Not(HasSubstr("confirm")));
    EXPECT_EQ(CountRecorded<Confirmation>(folder.path() / name), 1);
  }
}

TEST(Confirm, ThePythonClientDoesItToo) {
  RunningDaemon daemon;
  daemon.AwaitStatus(v1::STATUS_BLIND);
  RunningProgram python({"env", std::string("PYTHONPATH=") + PYTHON_MODULES, "/usr/bin/python3", "-c",
                         "import sys, lookout.client as c; print(c.Client(sys.argv[1]).confirm())",
                         daemon.endpoint});
  EXPECT_EQ(python.ExitStatus(), 0) << python.Errors();
  EXPECT_THAT(python.Output(), HasSubstr("taken: true"));
}

TEST(Confirm, FailsWithoutADaemon) {
  const ScratchFolder folder;
  RunningProgram confirm({LOOKOUT_TOOL, "confirm", "ipc://" + (folder.path() / "nobody").string()});
  EXPECT_EQ(confirm.ExitStatus(), 1);
  EXPECT_THAT(confirm.Errors(), HasSubstr("is lookoutd running?"));
}

TEST(Confirm, FromOtherComputersOnlyConfirmersAreHeard) {
  const KeyFiles keys;
  const std::string guarded = kGuardedLoopbackPort;
  const RunningProgram daemon(
      OnLoopback({LOOKOUT_DAEMON},
                 {"state_dir=" + keys.folder.path().string(), "publish.endpoint=" + guarded,
                  "confirm.endpoint=" + guarded, "keys.secret=" + keys.Secret("robot"),
                  "keys.peers.0=" + keys.Public("stranger"), "keys.confirmers.0=" + keys.Public("friend")}));
  const std::string endpoint = daemon.LoggedAfter("publishing on ");
  const std::string door = daemon.LoggedAfter("taking confirmations on ");
  Client subscriber(endpoint, keys.Of("stranger"));
  EXPECT_THAT(subscriber.Confirm(door).why_not(), HasSubstr("keys.confirmers"));
  EXPECT_THAT(daemon.Errors(), testing::Not(HasSubstr("confirmed")));
  EXPECT_EQ(Client(endpoint, keys.Of("friend")).Confirm(door).why_not(), "");
  EXPECT_TRUE(subscriber.Confirm().taken()) << "it is on this computer";
  EXPECT_THAT([&] { ConfirmationInlet(guarded, keys.OfDaemon()); },
              testing::ThrowsMessage<InputError>(HasSubstr("keys.confirmers")));
}

class Desk : public testing::Test {
 protected:
  [[nodiscard]] v1::ConfirmAnswer Ask(std::uint64_t named_run, Instant given) const {
    v1::ConfirmRequest request;
    request.set_run_id(named_run);
    request.set_monotonic_ns(given.time_since_epoch().count());
    return AskToConfirm({LocalConfirmEndpoint(kDefaultEndpoint, run_id), std::nullopt}, request, Now());
  }

  const std::uint64_t run_id = getpid();
  const Instant before_the_start = Now() - 1ms;
  ConfirmationDesk desk{Config(), run_id};
  std::jthread main_thread{[this](const std::stop_token& stop) {
    for (Log log; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) desk.Tend(log);
  }};
};

TEST_F(Desk, NothingIsLeftForLater) {
  EXPECT_THAT(Ask(run_id + 1, Now()).why_not(), HasSubstr("this run"));
  EXPECT_THAT(Ask(run_id, before_the_start).why_not(), HasSubstr("started after"));
  EXPECT_THAT(Ask(run_id, Instant::max()).why_not(), HasSubstr("future"));
  const Instant given = Now();
  EXPECT_THAT(Ask(run_id, given).why_not(), HasSubstr("did not get to it"));
  EXPECT_FALSE(desk.Take());
  EXPECT_THAT(Ask(run_id, given).why_not(), HasSubstr("too late"));
}

class Vouching : public testing::Test {
 protected:
  void SetUp() override {
    if (IsLostWithThePower(folder.path())) GTEST_SKIP() << "TMPDIR is not on a disk";
  }

  RunningDaemon Start(std::vector<std::string> settings) {
    settings.insert(settings.end(),
                    {"state_dir=" + state.string(), "recording.folder=" + recordings.string()});
    return RunningDaemon(settings,
                         {LOOKOUT_DAEMON, "--config", folder.Write("robot.yaml", kRobotWithANearZone)});
  }

  // Runs until the recording has rotated and the black box has forgotten the start. Gives a file of each.
  std::vector<std::filesystem::path> FilesFromMidRun() {
    RunningDaemon daemon = Start({kStartsClear, "recording.max_mb=32", "black_box.seconds=3"});
    const LiveSensor sensor = LiveSensor::InAStillYard(daemon.lidar_address);
    daemon.Await([&](const v1::Snapshot& snapshot) {
      return snapshot.scan_index() > 50 &&
             std::distance(std::filesystem::directory_iterator(recordings), {}) > 2;
    });
    daemon.program.Signal(SIGUSR1);
    daemon.Stop();
    // On a slow machine, a fault at the start has left a black box too.
    const std::set<std::filesystem::path> black_boxes(
        std::filesystem::directory_iterator(state / "black-box"), {});
    const std::set<std::filesystem::path> rotated(std::filesystem::directory_iterator(recordings), {});
    return {*std::next(rotated.begin()), *black_boxes.rbegin()};
  }

  static constexpr const char* kStartsClear = "vehicle.starts_clear=true";

  ScratchFolder folder;
  std::filesystem::path state = folder.path() / "state";
  std::filesystem::path recordings = folder.path() / "recordings";
};

TEST_F(Vouching, StartsClearCoversNoStartAfterACrashAndTheRecordingKnows) {
  const auto applies = [&] {
    RunningDaemon daemon = Start({kStartsClear});
    daemon.AwaitStatus(v1::STATUS_BLIND);
    daemon.Stop();
    const bool has_applied = daemon.program.LoggedAfter("vehicle.starts_clear ").starts_with("applies");
    EXPECT_EQ(ReplayStartsClear(recordings), has_applied);
    return has_applied;
  };
  EXPECT_TRUE(applies());
  Start({}).Crash();
  // A start that fails is no clean end.
  EXPECT_EQ(RunningProgram(
                OnLoopback({LOOKOUT_DAEMON}, {"state_dir=" + state.string(), "confirm.endpoint=tcp://lo:0"}))
                .ExitStatus(),
            2);
  EXPECT_FALSE(applies());
  EXPECT_FALSE(applies());
  RunningDaemon looked_at = Start({});
  looked_at.AwaitStatus(v1::STATUS_BLIND);
  ASSERT_TRUE(Client(looked_at.endpoint).Confirm().taken());
  looked_at.Stop();
  EXPECT_TRUE(applies());
}

TEST_F(Vouching, FilesFromMidRunBeginWithTheMapInPlaceOfStartsClear) {
  for (const std::filesystem::path& file : FilesFromMidRun()) {
    EXPECT_TRUE(std::holds_alternative<SavedMap>(OpenRecording(file)->Next().value())) << file;
    EXPECT_FALSE(ReplayStartsClear(file)) << file;
  }
  EXPECT_EQ(CountRecorded<SavedMap>(recordings), 0);
}

TEST_F(Vouching, FilesFromMidRunShowTheZoneThatWasVouchedFor) {
  for (const std::filesystem::path& file : FilesFromMidRun())
    EXPECT_THAT(ReplayedJson(file), HasSubstr("ZONE_STATE_CLEAR")) << file;
}

TEST_F(Vouching, AfterACrashTheBlindConeIsUnknownUntilConfirmedLiveAndInReplay) {
  Start({kStartsClear}).Crash();
  RunningDaemon daemon = Start({kStartsClear});
  const LiveSensor sensor = LiveSensor::InAStillYard(daemon.lidar_address);
  const v1::Snapshot before = daemon.Await(IsWarm);
  EXPECT_FALSE(HasAClearZone(before));
  ASSERT_TRUE(Client(daemon.endpoint).Confirm().taken());
  const v1::Snapshot after = daemon.Await(HasAClearZone);
  daemon.Stop();

  const std::string json = ReplayedJson(recordings);
  const std::size_t place = json.find("ZONE_STATE_CLEAR");
  ASSERT_NE(place, std::string::npos);
  const std::uint64_t first_clear = std::ranges::count(json.substr(0, place), '\n');
  EXPECT_GT(first_clear, before.sequence());
  EXPECT_LE(first_clear, after.sequence());
}

}  // namespace
}  // namespace lookout
