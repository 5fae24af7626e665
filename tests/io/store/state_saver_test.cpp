#include <thread>

#include "core/base/model_bytes.hpp"
#include "io/store/store_fixture.hpp"
#include "support/eventually.hpp"

namespace lookout {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Keeping : public StoreFixture {};

TEST_F(Keeping, WhatIsSavedIsThereAtTheNextStartUnderTheSameName) {
  ModelName name;
  {
    StateSaver saver(scratch.path() / "new" / "folder");
    EXPECT_EQ(saver.Load().model, nullptr);
    EXPECT_EQ(saver.update().status.model.Text(), "built-in");
    saver.Adopt(Marked(1));
    name = saver.update().status.model;
    saver.Save();
  }
  StateSaver saver(scratch.path() / "new" / "folder");
  EXPECT_EQ(saver.Load().sites.at(0).learned.size(), 2);
  EXPECT_EQ(saver.update().status.model, name);
  EXPECT_EQ(saver.update().status.saving, SavingState::kOk);
  EXPECT_THAT(saver.TakeTroubles(), IsEmpty());
}

TEST_F(Keeping, NothingNewIsNothingWrittenAndOnlyTheNewestAreKept) {
  StateSaver saver(scratch.path());
  saver.Load();
  for (int mark = 1; mark <= 10; ++mark) {
    saver.Adopt(Marked(mark));
    saver.Save();
    saver.Save();
    EXPECT_FALSE(saver.IsSuperseded());
  }
  ASSERT_EQ(Names().size(), FolderEdit::kKeptGenerations);
  EXPECT_EQ(Names().front(), "generation-000010.learned");
}

TEST_F(Keeping, AFileCutOrAlteredAnywhereIsSetAsideForTheOneBefore) {
  Store(1);
  const std::string whole(AsText(Marked(2)->file));
  std::size_t count = 0;
  for (std::size_t place = 0; place < whole.size(); place += place < 16 ? 4 : whole.size() / 5) {
    std::string altered = whole;
    altered[place] ^= 2;
    for (const std::string& content : {whole.substr(0, place), altered}) {
      scratch.Write(Generation{folder.NextNumber()}.FileName(), content);
      StateSaver saver(scratch.path());
      saver.Load();
      EXPECT_EQ(saver.update().status.model, (ModelName{1, Marked(1)->checksum}));
      EXPECT_TRUE(saver.update().status.is_fallback);
      EXPECT_FALSE(saver.IsSuperseded());
      EXPECT_THAT(saver.TakeTroubles(), ElementsAre(HasSubstr("is damaged")));
      ++count;
    }
  }
  for (int mark = 3; mark < 13; ++mark) Store(mark);
  EXPECT_EQ(std::ranges::count(folder.List(), Generation::Standing::kDamaged, &Generation::standing), count);
}

TEST_F(Keeping, AFileOfANewerReleaseIsLeftAsItIs) {
  const auto newer = scratch.Write("generation-000001.learned", AsText(SealModel({"LKTLEARN", 2, ""}, {})));
  const auto written = last_write_time(newer);
  StateSaver saver(scratch.path());
  EXPECT_EQ(saver.Load().model, nullptr);
  EXPECT_TRUE(saver.update().status.is_fallback);
  EXPECT_THAT(saver.TakeTroubles(), ElementsAre(HasSubstr("newer release")));
  for (int mark = 1; mark <= 10; ++mark) {
    saver.Adopt(Marked(mark));
    saver.Save();
  }
  EXPECT_EQ(StoredChecksum(), Marked(10)->checksum);
  EXPECT_EQ(last_write_time(newer), written);
}

TEST_F(Keeping, AnImportOrARollbackIsNotOverwrittenFromMemory) {
  StateSaver saver(scratch.path());
  saver.Load();
  const auto expect_to_follow = [&](std::uint32_t checksum) {
    saver.Adopt(Marked(9));
    saver.Save();
    EXPECT_TRUE(saver.IsSuperseded());
    saver.Load();
    saver.Save();
    EXPECT_EQ(saver.update().status.model.checksum, checksum);
    EXPECT_EQ(StoredChecksum(), checksum);
  };
  Store(1);
  Store(2);
  expect_to_follow(Marked(2)->checksum);
  FolderEdit(folder).RollBack(2);
  expect_to_follow(Marked(1)->checksum);
  EXPECT_EQ(folder.NextNumber(), 3);
}

TEST_F(Keeping, AStepBackIsFollowedWhateverBecameOfTheFileInUse) {
  for (int mark = 1; mark <= 4; ++mark) Store(mark);
  StateSaver saver(scratch.path());
  saver.Load();
  const auto expect_to_follow_to = [&](std::uint32_t generation) {
    EXPECT_TRUE(saver.IsSuperseded());
    saver.Load();
    EXPECT_EQ(saver.update().status.model.generation, generation);
    EXPECT_FALSE(saver.IsSuperseded());
  };
  scratch.Write(Generation{4}.FileName(), "damaged");
  EXPECT_FALSE(saver.IsSuperseded());
  FolderEdit(folder).SetAside(folder.Read().damaged);
  expect_to_follow_to(3);

  remove(scratch.path() / Generation{3}.FileName());
  EXPECT_FALSE(saver.IsSuperseded());
  FolderEdit(folder).RollBack(2);
  expect_to_follow_to(1);
}

TEST_F(Keeping, AFreezeKeepsADaemonsModelAndShutsOutAReplays) {
  for (const Claimant claimant : {Claimant::kReplay, Claimant::kDaemon}) {
    const bool is_daemon = claimant == Claimant::kDaemon;
    FolderEdit(folder).SetFrozen(false);
    StateSaver saver(scratch.path(), claimant);
    saver.Load();
    saver.Adopt(Marked(1));
    EXPECT_TRUE(folder.IsClaimed());
    EXPECT_EQ(folder.IsClaimedByDaemon(), is_daemon);
    FolderEdit(folder).SetFrozen(true);
    saver.Save();
    EXPECT_EQ(saver.has_unsaved(), !is_daemon);
    EXPECT_EQ(Names().size(), is_daemon ? 1 : 0);
  }
}

TEST_F(Keeping, AReplaySavesNothingOverAChangeMadeMeanwhile) {
  StateSaver saver(scratch.path(), Claimant::kReplay);
  const auto expect_to_hold = [&](const auto& change) {
    saver.Load();
    saver.Adopt(Marked(9));
    change();
    const std::vector<std::string> changed = Names();
    saver.Save();
    EXPECT_TRUE(saver.has_unsaved());
    EXPECT_EQ(Names(), changed);
  };
  expect_to_hold([&] { Store(1); });
  expect_to_hold([&] { FolderEdit(folder).RollBack(1); });
}

TEST_F(Keeping, ACommandCanHaveWhatIsInMemorySaved) {
  StateSaver saver(scratch.path());
  saver.Load();
  for (int mark = 1; mark <= 2; ++mark) {
    saver.Adopt(Marked(mark));
    saver.SaveIfAsked();
    EXPECT_EQ(folder.NextNumber(), mark);
    const std::jthread command([&] { std::ignore = folder.AskToSave(); });
    EXPECT_TRUE(Eventually([&] {
      saver.SaveIfAsked();
      return StoredChecksum() == Marked(mark)->checksum;
    }));
    EXPECT_FALSE(folder.IsAskedToSave());
  }
}

TEST_F(Keeping, ASecondStateSaverOnlyReads) {
  Store(1);
  scratch.Write("generation-000002.learned", "damaged");
  const StateSaver first(scratch.path());
  StateSaver second(scratch.path());
  EXPECT_FALSE(first.is_guest());
  EXPECT_TRUE(second.is_guest());
  EXPECT_NE(second.Load().model, nullptr);
  second.Adopt(Marked(2));
  second.Save();
  EXPECT_EQ(second.update().status.saving, SavingState::kOff);
  EXPECT_THAT(Names(), ElementsAre("generation-000002.learned", "generation-000001.learned"));
}

TEST_F(Keeping, AFolderThatCannotBeMadeCostsOnlyTheSavingUntilItCan) {
  const auto obstacle = scratch.Write("file", "");
  StateSaver saver(obstacle / "state");
  saver.Load();
  saver.Adopt(Marked(1));
  saver.Save();
  EXPECT_EQ(saver.update().status.saving, SavingState::kFailed);
  EXPECT_FALSE(saver.update().status.is_fallback);
  EXPECT_THAT(saver.TakeTroubles(), ElementsAre(HasSubstr("Not a directory")));

  remove(obstacle);
  saver.Save();
  EXPECT_EQ(saver.update().status.saving, SavingState::kOk);
  EXPECT_EQ(StateFolder(obstacle / "state").Read().Status().model, saver.update().status.model);
}

}  // namespace
}  // namespace lookout
