#include <gmock/gmock.h>

#include "apps/daemon/allocation_count.hpp"
#include "apps/daemon/clock.hpp"
#include "apps/daemon/learning_service.hpp"
#include "apps/daemon/live_sensor.hpp"
#include "apps/daemon/running_daemon.hpp"
#include "core/perception/perception.hpp"
#include "lab/training/site_experience.hpp"
#include "lab/training/site_scene.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class DaemonLearning : public testing::Test, protected RunningDaemon {
 protected:
  void Command(std::vector<std::string> words) const {
    words.insert(words.begin(), {LOOKOUT_TOOL, "model"});
    words.insert(words.end(), {"--set", "state_dir=" + state.path().string()});
    RunningProgram command(words);
    EXPECT_EQ(command.ExitStatus(), 0);
    EXPECT_EQ(command.Errors(), "");
  }

  void AwaitState(v1::LearningState wanted) {
    Await([&](const v1::Snapshot& snapshot) { return snapshot.learning().state() == wanted; });
  }
};

TEST_F(DaemonLearning, FollowsTheCommandsWhileItRuns) {
  const LiveSensor sensor(lidar_address);
  AwaitState(v1::LEARNING_STATE_LEARNING);
  Command({"import", state.Write("odd.model", AsText(SerialiseModel(*ModelThatSays(Kind::kCyclist))))});
  const v1::Snapshot odd = Await([](const v1::Snapshot& snapshot) {
    return std::ranges::count(snapshot.tracks(), v1::KIND_CYCLIST, &v1::Track::kind) == 2;
  });
  EXPECT_THAT(odd.learning().model(), StartsWith("1-"));
  Command({"freeze"});
  AwaitState(v1::LEARNING_STATE_FROZEN);
  Command({"rollback"});
  Await([](const v1::Snapshot& snapshot) { return snapshot.learning().model() == "built-in"; });
  Command({"thaw"});
  AwaitState(v1::LEARNING_STATE_LEARNING);
  Stop();
  EXPECT_EQ(StateFolder(state.path()).Read().generation, 0);
}

TEST_F(DaemonLearning, ASecondDaemonIsRefusedANamedFolderAndOnlyReadsTheDefaultOne) {
  RunningProgram named(OnLoopback({LOOKOUT_DAEMON}, {"state_dir=" + state.path().string()}));
  EXPECT_EQ(named.ExitStatus(), 2);
  EXPECT_THAT(named.Errors(), HasSubstr("another Lookout has the state folder"));

  const RunningProgram guest(
      OnLoopback({"env", "STATE_DIRECTORY=" + state.path().string() + ":/another", LOOKOUT_DAEMON}, {}));
  Client client(guest.LoggedAfter("publishing on "));
  EXPECT_THAT(guest.Errors(), HasSubstr("saves nothing"));
  ASSERT_TRUE(Eventually([&] { return client.Next().last_heard() != nullptr; }));
  EXPECT_EQ(client.Latest().last_heard()->learning().saving(), v1::SAVING_STATE_OFF);
}

TEST(DaemonStore, ADamagedModelIsAReasonButLowersNoStatus) {
  const ScratchFolder folder;
  folder.Write("generation-000001.learned", "damaged");
  RunningDaemon daemon({"state_dir=" + folder.path().string(), "learning.enabled=false"});
  const LiveSensor sensor(daemon.lidar_address);
  const v1::Snapshot snapshot = daemon.AwaitStatus(v1::STATUS_OK);
  EXPECT_THAT(snapshot.health().reasons(), testing::ElementsAre(v1::REASON_MODEL_REFUSED));
  EXPECT_EQ(snapshot.learning().model(), "built-in");
  EXPECT_EQ(snapshot.learning().state(), v1::LEARNING_STATE_OFF);
  EXPECT_THAT(daemon.program.Errors(), HasSubstr("000001.learned is damaged"));
  EXPECT_TRUE(exists(folder.path() / "generation-000001.damaged"));
}

TEST(DaemonStore, AFolderThatCannotBeMadeCostsOnlyTheSaving) {
  const ScratchFolder folder;
  RunningDaemon daemon({"state_dir=" + (folder.Write("file", "") / "below").string()});
  const v1::Learning learning = daemon.AwaitStatus(v1::STATUS_BLIND).learning();
  EXPECT_EQ(learning.saving(), v1::SAVING_STATE_FAILED);
  EXPECT_EQ(learning.state(), v1::LEARNING_STATE_LEARNING);
}

TEST(LearningService, LearnsUnlessFrozenAndSavesMinutesLater) {
  using namespace std::chrono_literals;
  const SiteExperience site = LiveThrough(SiteScene(SiteStyle::kHall, 2), 45s, {});
  const ScratchFolder folder;
  const StateFolder store(folder.path());
  FolderEdit(store).Append(SerialiseLearnedState({BlankModel()}));
  Config config;
  config.state_dir = folder.path();
  LearningService learning(config, {});
  const auto visit = [&] {
    for (const TrueObservation& each : site.observations) {
      learning.Add(each.observation);
      learning.thread()->Work(each.observation.time);
      learning.Tend({});
      if (learning.status().progress.adoptions > 0) return;
    }
  };

  FolderEdit(store).SetFrozen(true);
  visit();
  EXPECT_EQ(learning.status().progress.samples, 0);
  FolderEdit(store).SetFrozen(false);
  visit();
  ASSERT_EQ(learning.status().progress.adoptions, 1);
  const LearningUpdate update = *learning.NextUpdate();
  EXPECT_EQ(update.status.model, (ModelName{2, ChecksumOf(update.model)}));
  EXPECT_EQ(store.Read().generation, 1);

  learning.Tend(Instant(LearningService::kSavingPeriod));
  EXPECT_EQ(store.Read().Status().model, update.status.model);
  EXPECT_EQ(store.Read().learned_state.sites.size(), 1);
}

TEST(LearningService, TheScanPathNeitherAllocatesNorFreesForASwap) {
  struct : PerceptionObserver {
    void OnSnapshot(const Snapshot& /*snapshot*/) override {}
  } nobody;
  const ScratchFolder folder;
  Config config;
  config.state_dir = folder.path();
  LearningService learning(config, Now());
  Perception perception({}, MakeLidarDecoder, nobody);

  std::vector<std::weak_ptr<const Model>> models;
  const auto count_freed = [&] {
    return std::ranges::count_if(models, &std::weak_ptr<const Model>::expired);
  };
  for (int swap = 0; swap < 6; ++swap) {
    FolderEdit(StateFolder(folder.path())).Append(SerialiseLearnedState({BlankModel()}));
    learning.Tend(Now());
    const auto before = std::pair(AllocationCount(), count_freed());
    const LearningUpdate& update = *learning.NextUpdate();
    perception.Process(update);
    EXPECT_EQ(std::pair(AllocationCount(), count_freed()), before);
    models.push_back(update.model);
  }
  EXPECT_GE(count_freed(), 3);
}

}  // namespace
}  // namespace lookout
