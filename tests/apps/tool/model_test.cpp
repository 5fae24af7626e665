#include "apps/tool/tool_fixture.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class ModelCommand : public ToolFixture {
 protected:
  ModelCommand() { folder.Write("odd.model", AsText(SerialiseModel(*ModelThatSays(Kind::kCyclist)))); }

  [[nodiscard]] Outcome Try(const std::string& words, const std::string& state = "state") const {
    return Lookout(words + " --set state_dir=" + state);
  }

  // Returns what `show` says afterwards.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some are run for their effect.
  std::string Do(const std::string& words, const std::string& state = "state") const {
    const Outcome outcome = Try(words, state);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Try("model show --json", state).out;
  }
};

TEST_F(ModelCommand, ShowWritesNothing) {
  EXPECT_EQ(Do("model show"),
            R"({"model":"built-in","base":"built-in","sites":0,"samples":0,"frozen":false,"running":false,)"
            R"("generations":[]})"
            "\n");
  EXPECT_FALSE(exists(folder.path() / "state"));
}

TEST_F(ModelCommand, AnExportIsTheSameModelOnAnotherRobot) {
  Do("model import odd.model");
  const std::string here = Do("model export site.learned");
  EXPECT_THAT(here, HasSubstr(R"("model":"1-)"));
  EXPECT_EQ(Do("model import site.learned", "other"), here);
}

TEST_F(ModelCommand, NothingIsLostByAResetAndEachRollbackGoesFurtherBack) {
  Do("model import odd.model");
  EXPECT_THAT(Do("model reset"), HasSubstr(R"("model":"built-in")"));
  EXPECT_EQ(Slurp("state/before-reset-000001.learned"), Slurp("state/generation-000001.learned"));
  EXPECT_THAT(Do("model reset --blank"), AllOf(HasSubstr(R"("model":"3-)"), HasSubstr(R"("base":"blank")")));
  for (const std::string model : {"built-in", "1-", "built-in"}) {
    EXPECT_THAT(Do("model rollback"), HasSubstr(R"("model":")" + model));
  }
  EXPECT_EQ(Try("model rollback").status, 2);
}

TEST_F(ModelCommand, AnExportNeverReplacesABackupWithWhatIsLeftAfterDamage) {
  Do("model import odd.model");
  Do("model reset --blank");
  Do("model export backup.learned");
  const std::string backup = Slurp("backup.learned");
  const auto expect_refusal = [&](const std::string& cause) {
    const Outcome outcome = Try("model export backup.learned");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(Slurp("backup.learned"), backup);
  };
  for (const std::string number : {"2", "1"}) {
    const std::string cause = number == "2" ? "name a new file" : "no learned model";
    folder.Write("state/generation-00000" + number + ".learned", "damaged");
    expect_refusal(cause);
    Do("model rollback");  // Sets it aside, as the daemon's start does.
    expect_refusal(cause);
    EXPECT_EQ(Try("model export new.learned").status, number == "2" ? 0 : 2);
  }
}

TEST_F(ModelCommand, ARollbackFromADamagedGenerationSkipsNoGoodOne) {
  for (int i = 0; i < 5; ++i) Do("model import odd.model");
  folder.Write("state/generation-000005.learned", "damaged");
  folder.Write("state/generation-000003.learned", "damaged");
  EXPECT_THAT(Do("model rollback"), HasSubstr(R"("model":"4-)"));
  EXPECT_THAT(Do("model rollback"), HasSubstr(R"("model":"2-)"));
  EXPECT_EQ(Slurp("state/generation-000003.damaged"), "damaged");
  EXPECT_THAT(Do("model rollback"), HasSubstr(R"("model":"1-)"));
}

TEST_F(ModelCommand, WhatMakesANewFolderSaysSo) {
  for (const std::string words : {"freeze", "reset", "reset --blank", "import odd.model"}) {
    remove_all(folder.path() / "state");
    const Outcome outcome = Try("model " + words);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("made a new folder"));
    EXPECT_EQ(Try("model " + words).err, "");
  }
}

TEST_F(ModelCommand, ABadImportIsNamedAndChangesNothing) {
  const std::string before = Do("model import odd.model");
  folder.Write("cut.model", Slurp("odd.model").substr(0, 20));
  folder.Write("empty.model", "");
  for (const std::string file : {"cut.model", "empty.model", "absent.model"}) {
    const Outcome outcome = Try("model import " + file);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(file));
  }
  EXPECT_EQ(Do("model show"), before);
}

TEST_F(ModelCommand, AReplayUsesTheStoredModelAndLeavesAFrozenFolderAlone) {
  RecordCapture("a.pcap", 100);
  Do("model import odd.model");
  EXPECT_THAT(Try("replay a.pcap --json").out, HasSubstr(R"("model":"1-)"));
  EXPECT_THAT(Do("model freeze"), HasSubstr(R"("frozen":true)"));
  EXPECT_THAT(Try("replay a.pcap --learn").err, HasSubstr("is frozen"));
  const std::string thawed = Do("model thaw");
  EXPECT_EQ(Do("replay a.pcap --learn"), thawed);
}

}  // namespace
}  // namespace lookout
