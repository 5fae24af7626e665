#include "apps/daemon/black_box.hpp"

#include <gmock/gmock.h>

#include "apps/daemon/allocation_count.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "io/recordings/capture/recording.hpp"
#include "sensors/camera/video/image_codec.hpp"
#include "support/test_models.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Health LidarThatIs(Status status) {
  Health health;
  health.lidars.emplace_back().status = status;
  return health;
}

TEST(FaultTrigger, AFaultFromTheStartIsNoEventAndOneThatFlapsForADayIsFew) {
  FaultTrigger trigger;
  const Instant start(1000h);
  EXPECT_EQ(trigger.Update(LidarThatIs(Status::kBlind), start), nullptr);
  std::vector<Duration> events;
  for (Duration now = 1s; now < 24h; now += 5s) {
    EXPECT_EQ(trigger.Update(LidarThatIs(Status::kDegraded), start + now), nullptr);
    if (trigger.Update(LidarThatIs(Status::kBlind), start + now) != nullptr) events.push_back(now);
  }
  EXPECT_THAT(events, testing::SizeIs(testing::Lt(15)));
  EXPECT_EQ(events.at(0), 1s);

  Health overloaded = LidarThatIs(Status::kDegraded);
  overloaded.reasons.Add(Reason::kOverload);
  EXPECT_STREQ(trigger.Update(overloaded, start + 24h), "this computer fell behind");
}

TEST(RecentEntries, AreBoundedInTimeAndInSize) {
  RecentEntries recent(10s, 100'000);
  for (Duration now = 0s; now < 60s; now += 1s) recent.Add({.time = Instant(now), .message = "small"});
  EXPECT_EQ(recent.entries().front()->time, Instant(49s));
  for (int i = 0; i < 100; ++i) recent.Add({.time = Instant(60s), .message = std::string(9000, 'x')});
  EXPECT_EQ(recent.entries().size(), 10);
}

class BlackBoxFiles : public testing::Test {
 protected:
  BlackBoxFiles() {
    config.service.black_box.folder = folder.path();
    config.uses_recorded_models = true;
  }

  template <typename T>
  std::vector<T> Played() {
    std::vector<T> inputs;
    const auto recording = OpenRecording(folder.path(), config);
    while (const auto input = recording->Next()) {
      if (const T* each = std::get_if<T>(&*input)) inputs.push_back(*each);
    }
    return inputs;
  }

  static BlackBox::Outcome WriteOnRequest(BlackBox& box) {
    box.RequestFile();
    const BlackBox::Outcome* outcome = nullptr;
    return Eventually([&] { return (outcome = box.NextOutcome()) != nullptr; }) ? *outcome
                                                                                : BlackBox::Outcome();
  }

  ScratchFolder folder;
  Config config;
};

TEST_F(BlackBoxFiles, BeginWithTheModelAndZonesOfThatMomentAndStandAlone) {
  BlackBox box(config, 1);
  const Instant start = Now();
  box.Add(LearningUpdate{ModelThatSays(Kind::kCyclist), {.model = {7}}, start});
  box.Add(ZonesUpdate{
      std::make_shared<ZonesAndBody>(ZonesAndBody{{}, {Eigen::AlignedBox3f(Eigen::Vector3f(1, 2, 3))}})});
  box.AddTick(start + 1s);
  ASSERT_TRUE(WriteOnRequest(box).is_written);
  box.AddTick(start + 15s);
  box.AddTick(start + 20s);
  ASSERT_TRUE(WriteOnRequest(box).is_written);

  EXPECT_EQ(Played<ClockTick>().size(), 2);
  EXPECT_EQ(Played<LearningUpdate>().at(0).status.model.generation, 7);
  EXPECT_EQ(Played<ZonesUpdate>().at(0).settings->body.at(0).max().z(), 3);
}

TEST_F(BlackBoxFiles, BeginAtTheOldestMapUnlessThatCostsMostOfThem) {
  BlackBox box(config, 1);
  const Instant start = Now();
  const auto run = [&](int from_s, int to_s, int map_s) {
    for (int second = from_s; second <= to_s; ++second) {
      if (second == map_s) box.AddMap({std::vector<std::byte>(7)});
      box.AddTick(start + 1s * second);
    }
    return WriteOnRequest(box).is_written;
  };
  ASSERT_TRUE(run(0, 20, 12));
  EXPECT_EQ(Played<SavedMap>().at(0).bytes.size(), 7);
  EXPECT_EQ(Played<ClockTick>().size(), 9);
  ASSERT_TRUE(run(21, 40, 39));
  EXPECT_EQ(Played<SavedMap>().size(), 0);
  EXPECT_EQ(Played<ClockTick>().size(), 11);
}

TEST_F(BlackBoxFiles, HoldCameraFramesOnlyIfAsked) {
  config.cameras.resize(1);
  EXPECT_FALSE(BlackBox(config, 1).wants_frames());
  config.service.black_box.keeps_images = true;
  BlackBox box(config, 1);
  box.AddTick(Now());
  box.AddFrame(0, Compress(GreyFrame(Ramp(64, 48))), Now());
  ASSERT_TRUE(WriteOnRequest(box).is_written);
  EXPECT_EQ(Played<CameraFrame>().size(), 1);
}

TEST_F(BlackBoxFiles, AFailureIsToldAndTheNextIsTriedAnew) {
  const std::filesystem::path in_the_way = folder.Write("below", "");
  config.service.black_box.folder = in_the_way / "box";
  BlackBox box(config, 1);
  box.AddTick(Now());
  EXPECT_THAT(WriteOnRequest(box).line, HasSubstr("Not a directory"));
  std::filesystem::remove(in_the_way);
  EXPECT_TRUE(WriteOnRequest(box).is_written);
}

TEST_F(BlackBoxFiles, OneIsWrittenWhenInputsStopComing) {
  BlackBox box(config, 1);
  box.AddTick(Now());
  const BlackBox::Outcome* outcome = nullptr;
  ASSERT_TRUE(Eventually([&] { return (outcome = box.NextOutcome()) != nullptr; }));
  EXPECT_THAT(outcome->line, HasSubstr("the pipeline is stuck, so the black box was written"));
}

TEST_F(BlackBoxFiles, FeedingItAllocatesNothing) {
  BlackBox box(config, 1);
  box.Finish();  // With no thread of its own, all allocations are ours.
  const std::vector<std::byte> snapshot(50'000);
  const Health health = LidarThatIs(Status::kOk);
  const ZonesUpdate update{std::make_shared<ZonesAndBody>()};
  const std::uint64_t before = AllocationCount();
  for (Duration now = 0s; now < 100s; now += 1s) {
    box.Add(update);
    box.Add(Confirmation{Instant(now)});
    box.AddMap({std::span(snapshot).first(now < 50s ? 10 : snapshot.size())});
    box.AddSnapshot(snapshot, Instant(now), health);
  }
  EXPECT_EQ(AllocationCount(), before);
}

TEST(DaemonBlackBox, WritesAPrivateFileOnRequestAndWhenTheSensorGoes) {
  RunningDaemon daemon({"black_box.seconds=4"});
  {
    const LiveSensor sensor(daemon.lidar_address);
    daemon.Await([](const v1::Snapshot& snapshot) { return snapshot.scan_index() > 5; });
    daemon.program.Signal(SIGUSR1);
    const std::filesystem::path file = daemon.program.LoggedAfter("so the black box was written to ");
    EXPECT_EQ(file.parent_path(), daemon.state.path() / "black-box");
    EXPECT_EQ(status(file).permissions(), std::filesystem::perms(0600));
  }
  // On a busy computer the file may be put down to an overload just before.
  daemon.AwaitStatus(v1::STATUS_BLIND);
  daemon.Stop();
  RunningProgram replay({LOOKOUT_TOOL, "replay", "--json", daemon.state.path() / "black-box"});
  EXPECT_EQ(replay.ExitStatus(), 0) << replay.Errors();
  EXPECT_THAT(replay.Output(), testing::AllOf(HasSubstr("\"tracks\""), HasSubstr("REASON_NO_DATA")));
}

}  // namespace
}  // namespace lookout
