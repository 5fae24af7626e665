#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>

#include <sstream>

#include "apps/daemon/allocation_count.hpp"
#include "apps/daemon/clock.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/recorder.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "io/store/state_folder.hpp"
#include "io/wire/message_json.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "lookout/client/odometry_publisher.hpp"
#include "support/test_models.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

// All but what only a live run has.
std::string Repeatable(v1::Snapshot snapshot) {
  // The age of a cause repeats, but not the wall clock that dates it.
  for (auto& zone : *snapshot.mutable_zones()) {
    for (auto& cause : *zone.mutable_causes()) cause.set_since_ns(snapshot.time_ns() - cause.since_ns());
  }
  snapshot.clear_stream_port();
  snapshot.clear_grid_port();
  snapshot.clear_run_id();
  snapshot.clear_time_ns();
  snapshot.clear_monotonic_ns();
  snapshot.clear_received_ns();
  snapshot.mutable_health()->clear_stage_times();
  snapshot.mutable_health()->clear_recording();
  return MessageJson(snapshot);
}

// By sequence.
std::vector<v1::Snapshot> Replayed(const std::filesystem::path& path, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {LOOKOUT_TOOL, "replay", "--json", path});
  RunningProgram replay(options);
  EXPECT_EQ(replay.ExitStatus(), 0) << replay.Errors();
  std::vector<v1::Snapshot> snapshots;
  std::istringstream lines(replay.Output());
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(line, &snapshots.emplace_back()).ok());
  }
  return snapshots;
}

TEST(DaemonRecording, ACommandShapesASweptZoneAndDoesSoAgainInReplay) {
  const ScratchFolder folder;
  const ScratchFolder recordings;
  RunningDaemon daemon({"recording.folder=" + recordings.path().string(), "motion.source=lidar"},
                       {LOOKOUT_DAEMON, "--config",
                        folder.Write("robot.yaml",
                                     "vehicle: {body: [{x_m: [-1, 1], y_m: [-1, 1], z_m: [0, 1]}]}\n"
                                     "zones: [{name: stop, swept: {reaction_s: 0.5, braking_mps2: 1}}]")});
  OdometryPublisher controller(daemon.program.LoggedAfter("taking odometry on "));
  const v1::Snapshot live = daemon.Await([&](const v1::Snapshot& snapshot) {
    controller.SendCommand(2, 0, 0);
    return snapshot.zones(0).outline().x(0) > 2;
  });
  daemon.Stop();
  EXPECT_FLOAT_EQ(live.zones(0).outline().x(0), 4.1F);
  EXPECT_EQ(live.health().odometry().invalid(), 0);
  EXPECT_THAT(Replayed(recordings.path()).at(live.sequence()).zones(0).outline().x(),
              testing::ElementsAreArray(live.zones(0).outline().x()));
}

TEST(DaemonRecording, ReplaysAsPublishedThroughDropsOutagesSwapsReloadsAndRotationWithNothingElseAtHand) {
  const ScratchFolder folder;
  std::optional<ScratchFolder> state(std::in_place);
  const FolderEdit edit{StateFolder(state->path())};
  edit.Append(SerialiseLearnedState({ModelThatSays(Kind::kCyclist)}));
  RunningDaemon daemon(
      {"recording.folder=" + folder.path().string(), "recording.max_mb=20", "motion.source=external",
       "lidars.0.mount.yaw_deg=20", "state_dir=" + state->path().string(),
       "cameras.0.device=" + (folder.path() / "absent").string(),
       "cameras.0.calibration=" + state->Write("lens.yaml", CameraInfo(64, 48)).string()},
      {LOOKOUT_DAEMON, "--config", state->Write("robot.yaml", "")});

  std::vector<v1::Snapshot> published;
  const auto listen_until = [&](auto question) {
    daemon.Await([&](const v1::Snapshot& snapshot) { return question(published.emplace_back(snapshot)); });
  };
  {
    const LiveSensor sensor(daemon.lidar_address);
    const RunningProgram wheels(OdometryExample(daemon));
    listen_until(
        [](const v1::Snapshot& s) { return s.scan_index() >= 5 && s.health().odometry().accepted() > 5; });
    edit.Append(SerialiseLearnedState({ModelThatSays(Kind::kVehicle)}));
    listen_until([](const v1::Snapshot& s) { return s.learning().model().starts_with("2-"); });
    state->Write("robot.yaml",
                 "zones: [{name: ahead, polygon_m: [[1, -2], [6, -2], [6, 2]]}]\n"
                 "vehicle: {body: [{x_m: [-9, -1], y_m: [-1, 1], z_m: [-3, 1]}]}");
    daemon.program.Signal(SIGHUP);
    listen_until([](const v1::Snapshot& s) { return s.zones_size() == 1; });
    daemon.program.Signal(SIGSTOP);
    std::this_thread::sleep_for(400ms);
    daemon.program.Signal(SIGCONT);
    listen_until([&](const v1::Snapshot& s) {
      return s.health().lidars(0).packets_dropped_by_queue() > 0 && s.tracks_size() > 0 &&
             std::distance(std::filesystem::directory_iterator(folder.path()), {}) > 1;
    });
  }
  listen_until([](const v1::Snapshot& s) { return s.health().status() == v1::STATUS_BLIND; });
  daemon.Stop();
  state.reset();
  EXPECT_EQ(published.back().health().recording(), v1::RECORDING_STATE_RUNNING);

  const std::vector<v1::Snapshot> replayed = Replayed(folder.path());
  for (const v1::Snapshot& live : published) {
    const v1::Snapshot& again = replayed.at(live.sequence());
    ASSERT_EQ(Repeatable(again), Repeatable(live));
    ASSERT_LT(std::chrono::abs(Duration(again.time_ns() - live.time_ns())), 1s);
  }
  EXPECT_EQ(Replayed(folder.path(), {"--set", "motion.source=fixed"}).back().ego().source(),
            v1::MOTION_SOURCE_FIXED);
}

TEST(DaemonRecording, AFullDiskStopsTheRecordingAndNotTheTracking) {
  const ScratchFolder folder;
  RunningDaemon daemon({"recording.folder=" + folder.path().string()},
                       {"prlimit", "--fsize=100000", LOOKOUT_DAEMON});
  const LiveSensor sensor(daemon.lidar_address);
  EXPECT_THAT(daemon.program.LoggedAfter("the recording has stopped"), HasSubstr("cannot write"));
  daemon.Await([](const v1::Snapshot& snapshot) {
    return snapshot.health().recording() == v1::RECORDING_STATE_FAILED &&
           snapshot.health().status() == v1::STATUS_OK && SeesTheBox(snapshot);
  });
}

TEST(DaemonRecording, NorDoesAFolderThatCannotBeMadeStopTheStart) {
  const ScratchFolder folder;
  RunningDaemon daemon({"recording.folder=" + (folder.Write("file", "") / "below").string()});
  EXPECT_EQ(daemon.AwaitStatus(v1::STATUS_BLIND).health().recording(), v1::RECORDING_STATE_FAILED);
  EXPECT_THAT(daemon.program.LoggedAfter("the recording has stopped"), HasSubstr("Not a directory"));
}

TEST(Recorder, FallingBehindLeavesAMarkedGapAndHoldsUpNobody) {
  const ScratchFolder folder;
  Config config;
  config.recording.path = folder.path();
  Recorder recorder(config, 1);
  for (const Instant give_up = Now() + 60s; recorder.missed() == 0 && Now() < give_up;)
    recorder.AddTick(Instant());
  recorder.Finish();
  EXPECT_EQ(recorder.state(), RecordingState::kFailed);
  EXPECT_EQ(recorder.failure(), "");

  const auto recording = OpenRecording(folder.path());
  while (recording->Next()) {
  }
  EXPECT_THAT(recording->Warnings(), testing::Contains(HasSubstr("published")));
}

TEST(Recorder, GoesOnOnceItCanWithTheModelAndZonesOfThatMoment) {
  const ScratchFolder folder;
  const std::filesystem::path obstacle = folder.Write("disk", "");
  Config config;
  config.recording.path = obstacle / "recordings";
  Recorder recorder(config, 1);
  const auto outlines = std::make_shared<ZonesAndBody>();
  outlines->body.emplace_back(Eigen::Vector3f::Zero(), Eigen::Vector3f::Ones());
  recorder.Add(ZonesUpdate{outlines});
  recorder.Add(LearningUpdate{ModelThatSays(Kind::kCyclist), {.model = {7, 1}}, Now()});
  EXPECT_EQ(recorder.state(), RecordingState::kFailed);
  std::filesystem::remove(obstacle);
  ASSERT_TRUE(Eventually([&] { return recorder.state() == RecordingState::kRunning; }));
  recorder.AddTick(Now());
  recorder.Finish();

  config.uses_recorded_models = true;
  const auto recording = OpenRecording(config.recording.path, config);
  std::uint32_t generation = 0;
  std::size_t body_boxes = 0;
  while (const auto input = recording->Next()) {
    if (const auto* update = std::get_if<LearningUpdate>(&*input))
      generation = update->status.model.generation;
    if (const auto* update = std::get_if<ZonesUpdate>(&*input)) body_boxes = update->settings->body.size();
  }
  EXPECT_EQ(generation, 7);
  EXPECT_EQ(body_boxes, 1);
}

TEST(Recorder, TakesInputsWithoutAllocating) {
  const ScratchFolder folder;
  Config config;
  // It cannot begin, and with no thread of its own, all allocations are ours.
  config.recording = {.path = folder.Write("file", ""), .is_one_file = true};
  Recorder recorder(config, 1);
  const std::array<std::byte, kPacketBytes> payload{};
  const std::uint64_t before = AllocationCount();
  recorder.Add(Datagram{.payload = payload, .arrival = {}, .drops = {}});
  recorder.Add(OdometrySample());
  recorder.AddTick({});
  EXPECT_EQ(AllocationCount(), before);
}

TEST(RecordCommand, RecordsOneFileWithoutPublishingAndOverwritesNone) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "drive.mcap";
  const RunningDaemon daemon;
  const auto command =
      OnLoopback({LOOKOUT_TOOL, "record", "--output", file}, {"publish.endpoint=" + daemon.endpoint});
  RunningProgram record(command);
  const LiveSensor sensor(record.LoggedAfter("listening on UDP "));
  std::ignore = record.LoggedAfter("status OK");
  record.Signal(SIGINT);
  ASSERT_EQ(record.ExitStatus(), 0) << record.Errors();

  RunningProgram again(command);
  EXPECT_EQ(again.ExitStatus(), 2);
  EXPECT_THAT(again.Errors(), HasSubstr("File exists"));
  EXPECT_TRUE(std::ranges::any_of(Replayed(file), SeesTheBox));
}

TEST(RecordCommand, EndsAfterSoManySeconds) {
  const ScratchFolder folder;
  RunningProgram record(OnLoopback({LOOKOUT_TOOL, "record", "-o", folder.path(), "--seconds", "0.1"}, {}));
  EXPECT_EQ(record.ExitStatus(), 0) << record.Errors();
  EXPECT_TRUE(IsOwnRecording(folder.path()));
}

}  // namespace
}  // namespace lookout
