#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <functional>
#include <random>
#include <thread>

#include "io/store/store_fixture.hpp"

namespace {
std::function<bool()> sync_fails;  // NOLINT(*-non-const-global-variables): the wrapper can reach no other.
}

// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming,cert-dcl*): the linker's names.
extern "C" int __real_fsync(int descriptor);
extern "C" int __wrap_fsync(int descriptor) {
  if (!sync_fails || !sync_fails()) return __real_fsync(descriptor);
  errno = EIO;
  return -1;
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming,cert-dcl*)

namespace lookout {
namespace {

class Disasters : public StoreFixture {
 protected:
  ~Disasters() override { sync_fails = nullptr; }

  // It goes on from one repeat to the next, so that --gtest_repeat tries new moments.
  static int Roll(int below) {
    static std::minstd_rand dice{1};  // NOLINT(cert-msc*): the same each time.
    return std::uniform_int_distribution(0, below - 1)(dice);
  }

  // As a daemon would, and tells the number of each generation that is safe.
  [[noreturn]] void SaveForever(int teller) const {
    StateSaver saver(scratch.path());
    saver.Load();
    for (;;) {
      saver.Adopt(models[folder.NextNumber() % models.size()]);
      saver.Save();
      const LearningStatus& status = saver.update().status;
      if (status.saving != SavingState::kOk) _exit(1);
      if (write(teller, &status.model.generation, sizeof status.model.generation) < 0) _exit(1);
    }
  }

  std::array<std::shared_ptr<const Learned>, 3> models{Marked(1, 100), Marked(2, 200), Marked(3, 300)};
};

TEST_F(Disasters, AKillAtAnyMomentLeavesTheLastSavedModelOrALaterOne) {
  constexpr int kKills = 25;
  for (int kill_count = 0; kill_count < kKills; ++kill_count) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const pid_t child = fork();
    ASSERT_GE(child, 0);
    if (child == 0) SaveForever(ends[1]);
    close(ends[1]);
    std::uint32_t safe = 0;
    const auto hear = [&] { return read(ends[0], &safe, sizeof safe) > 0; };
    EXPECT_TRUE(hear());
    std::this_thread::sleep_for(std::chrono::microseconds(Roll(10'000)));
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    while (hear()) {
    }
    close(ends[0]);

    const StoredLearnedState stored = folder.Read();
    ASSERT_THAT(stored.refusals, testing::IsEmpty());
    ASSERT_GE(stored.generation, safe);
    ASSERT_EQ(ChecksumOf(stored.learned_state.model), models[stored.generation % models.size()]->checksum);
  }
}

TEST_F(Disasters, ADiskThatFillsOrFailsAtAnyPointCostsOnlyThatSaving) {
  constexpr int kFailures = 10;
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  StateSaver saver(scratch.path());
  saver.Load();
  for (int failure = 0; failure < kFailures; ++failure) {
    const std::uint32_t before = StoredChecksum();
    const auto& learned = models[failure % models.size()];
    saver.Adopt(learned);
    const rlimit full{static_cast<rlim_t>(Roll(static_cast<int>(learned->file.size()))), usual.rlim_max};
    if (failure % 2 == 0) {
      setrlimit(RLIMIT_FSIZE, &full);
    } else {
      sync_fails = [] { return true; };
    }
    saver.Save();
    setrlimit(RLIMIT_FSIZE, &usual);
    sync_fails = nullptr;

    EXPECT_EQ(saver.update().status.saving, SavingState::kFailed);
    EXPECT_EQ(saver.update().model, learned->model);
    EXPECT_THAT(saver.TakeTroubles(), testing::ElementsAre(testing::HasSubstr("cannot write")));
    EXPECT_THAT(folder.Read().refusals, testing::IsEmpty());
    EXPECT_EQ(StoredChecksum(), before);
    EXPECT_FALSE(exists(scratch.path() / "draft.part"));

    saver.Save();
    EXPECT_EQ(saver.update().status.saving, SavingState::kOk);
    ASSERT_EQ(StoredChecksum(), learned->checksum);
  }
}

TEST_F(Disasters, AFileIsSyncedBeforeItHasItsNameAndItsFolderAfter) {
  std::vector<std::size_t> generations_at_sync;
  sync_fails = [&] {
    generations_at_sync.push_back(folder.List().size());
    return generations_at_sync.size() == 2;
  };
  EXPECT_THROW(Store(1), std::system_error);
  EXPECT_THAT(generations_at_sync, testing::ElementsAre(0, 1));
  EXPECT_EQ(StoredChecksum(), Marked(1)->checksum);
}

}  // namespace
}  // namespace lookout
