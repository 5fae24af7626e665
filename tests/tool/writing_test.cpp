#include "tool/tool_fixture.hpp"

namespace lookout {
namespace {

using testing::HasSubstr, testing::StartsWith;
using WritingTest = ToolFixture;

TEST_F(WritingTest, SimWritesACaptureThatReplaysAndItsTruth) {
  ASSERT_EQ(Lookout("sim -o a.pcap --seconds 0.15 --truth a.csv").status, 0);
  EXPECT_THAT(Slurp("a.csv"), StartsWith("scan,time_s,id,"));
  EXPECT_THAT(Slurp("a.csv"), HasSubstr("\n1,0.100000,0,"));
  EXPECT_THAT(Lookout("replay a.pcap").out, HasSubstr("in 0.15 s"));
}

TEST_F(WritingTest, ASimThatFailsLeavesTheOldTruth) {
  folder.Write("a.csv", "precious");
  EXPECT_EQ(Lookout("sim -o /dev/full --seconds 0.1 --truth a.csv").status, 1);
  EXPECT_EQ(Slurp("a.csv"), "precious");
}

TEST_F(WritingTest, APathThatCannotBeWrittenIsRefusedAtOnce) {
  folder.Write("file", "");
  for (const std::string command : {"sim -o ", "train -o "}) {
    for (const std::string path : {".", "absent/a", "absent/", "file/a"}) {
      const Outcome outcome = Lookout(command + path);
      EXPECT_EQ(outcome.status, 2) << command << path;
      EXPECT_THAT(outcome.err, HasSubstr("cannot write " + path));
    }
    EXPECT_EQ(Lookout(command + "''").status, 2);
  }
}

TEST_F(WritingTest, ANegativeSeedIsRefused) {
  for (const std::string command : {"sim", "train"}) {
    const Outcome outcome = Lookout(command + " -o a --seed -1");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--seed"));
  }
}

}  // namespace
}  // namespace lookout
