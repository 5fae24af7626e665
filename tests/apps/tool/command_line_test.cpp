#include "apps/tool/tool_fixture.hpp"

namespace lookout {
namespace {

using testing::HasSubstr;
using CommandLine = ToolFixture;

TEST_F(CommandLine, AMistypedOrMissingCommandIsNamed) {
  for (const auto& [command, cause] :
       {std::pair{"replya", "replya"}, {"eval", "ground, clustering"}, {"", "replay, points"}}) {
    const Outcome outcome = Lookout(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(CommandLine, ALeadingZeroIsNotOctal) {
  ASSERT_EQ(Lookout("sim -o a.pcap --seconds 0.01 --seed 010").status, 0);
  ASSERT_EQ(Lookout("sim -o b.pcap --seconds 0.01 --seed 10").status, 0);
  EXPECT_TRUE(Slurp("a.pcap") == Slurp("b.pcap"));
}

TEST_F(CommandLine, NanIsNoNumber) {
  for (const std::string command : {"sim -o a --seconds", "record -o a.mcap --seconds",
                                    "check --listen-seconds", "eval objects --crowd 1 --range"}) {
    const Outcome outcome = Lookout(command + " nan");
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr("expected a number from"));
  }
}

TEST_F(CommandLine, ANegativeSeedIsRefused) {
  for (const std::string command : {"sim", "train"}) {
    const Outcome outcome = Lookout(command + " -o a --seed -1");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("--seed"));
  }
}

}  // namespace
}  // namespace lookout
