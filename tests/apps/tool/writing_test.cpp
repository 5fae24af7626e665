#include "apps/tool/tool_fixture.hpp"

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

TEST_F(WritingTest, SimWritesItsCameraIntoAFolderThatHoldsNothingElse) {
  folder.Write("scene.yaml", "camera: {width_px: 32, height_px: 24, rate_hz: 20}");
  const std::string command = "sim scene.yaml -o a.pcap --seconds 0.07 --images pictures";
  ASSERT_EQ(Lookout(command).status, 0);
  EXPECT_THAT(Slurp("pictures/0000000000050000000.png"), StartsWith("\x89PNG"));
  EXPECT_THAT(Slurp("pictures/camera_info.yaml"), StartsWith("image_width: 32\nimage_height: 24\n"));
  EXPECT_THAT(Lookout(command).err, HasSubstr("not empty"));
  EXPECT_THAT(Lookout("sim -o a.pcap --images more").err, HasSubstr("no camera"));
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

}  // namespace
}  // namespace lookout
