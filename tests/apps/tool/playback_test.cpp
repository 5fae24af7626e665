#include <algorithm>
#include <cmath>
#include <vector>

#include "apps/tool/tool_fixture.hpp"

namespace lookout {
namespace {

using testing::AllOf, testing::HasSubstr, testing::IsEmpty, testing::MatchesRegex, testing::StartsWith;
using PlaybackTest = ToolFixture;

TEST_F(PlaybackTest, TwoReplaysGiveTheSameBytes) {
  RecordCapture("a.pcap", 200);
  const Outcome first = Lookout("replay a.pcap --json");
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.err, IsEmpty());
  EXPECT_THAT(first.out, HasSubstr("\"tracks\""));
  EXPECT_TRUE(Lookout("replay a.pcap --json").out == first.out);
}

TEST_F(PlaybackTest, ACutCaptureWarnsAndSucceeds) {
  RecordCapture("a.pcap", 100);
  folder.Write("cut.pcap", Slurp("a.pcap").substr(0, 24 + 50 * 1264 + 99));
  const Outcome outcome = Lookout("replay cut.pcap");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("vlp-16 at 10.0 Hz, 50 packets"));
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
}

TEST_F(PlaybackTest, BadInputEndsWithStatusTwoAndItsCause) {
  RecordCapture("empty.pcap", 0);
  RecordCapture("a.pcap", 10);
  folder.Write("odd.bin", "12345");
  for (const std::string command : {"replay ", "points ", "bench "}) {
    for (const auto& [input, cause] : {std::pair{"absent.pcap", "absent.pcap: No such file"},
                                       {"empty.pcap", "no packets at all"},
                                       {"odd.bin", "no multiple of 16"},
                                       {"a.pcap --set lidars.0.model=hdl-32e", "(product byte 0x22)"},
                                       {"", "INPUT is required"}}) {
      const Outcome outcome = Lookout(command + input);
      EXPECT_EQ(outcome.status, 2) << command << input;
      EXPECT_THAT(outcome.err, HasSubstr(cause));
      EXPECT_THAT(outcome.out, IsEmpty());
    }
  }
}

TEST_F(PlaybackTest, AFullDiskIsAFailure) {
  RecordCapture("a.pcap", 10);
  for (const std::string command : {"replay", "replay --json", "points", "bench"}) {
    const Outcome outcome = Lookout(command + " a.pcap >/dev/full");
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write to standard output"));
  }
}

TEST_F(PlaybackTest, PointsListsEveryReturnOfACaptureInOrder) {
  RecordCapture("a.pcap", 100);
  std::istringstream table(Lookout("points a.pcap").out);
  std::string row;
  std::getline(table, row);
  EXPECT_EQ(row, "scan,index,x,y,z,intensity,ring,label,cluster,lidar");
  int index = 0;
  for (; std::getline(table, row); ++index) {
    const int scan = static_cast<int>(std::floor(index / 32.0) * 110.592 / 100'000);
    ASSERT_THAT(row, StartsWith(std::to_string(scan) + "," + std::to_string(index) + ","));
    ASSERT_EQ(row.find("ignored"), std::string::npos) << row;
  }
  EXPECT_EQ(index, 100 * 384);
}

TEST_F(PlaybackTest, PointsOfCloudsKeepTheirPositionsAndSkipNaN) {
  const std::vector<Point> cloud{{NAN, 0, 0, 0}, {5, 0.25F, -1, 0.5F}, {}, {900, 0, 0, 1}};
  folder.Write("0.bin", "");
  folder.Write("1.bin", {reinterpret_cast<const char*>(cloud.data()), cloud.size() * sizeof(Point)});
  EXPECT_THAT(Lookout("points .").out, MatchesRegex("scan[a-z,]*\n"
                                                    "1,1,5,0.25,-1,0.5,[0-9]+,(ground|obstacle),[0-9]*,0\n"
                                                    "1,3,900,0,0,1,[0-9]+,ignored,,0\n"));
  EXPECT_EQ(std::ranges::count(Lookout("replay . --json").out, '\n'), 2);
}

TEST_F(PlaybackTest, PointsOfCloudsLoseNoDigit) {
  const std::vector<Point> cloud{{-0.001F, 10.0205F, 1.0F / 3, 255}, {-511.9999F, 2000.1F, 1e-7F, 0}};
  folder.Write("0.bin", {reinterpret_cast<const char*>(cloud.data()), cloud.size() * sizeof(Point)});
  EXPECT_THAT(Lookout("points 0.bin").out, AllOf(HasSubstr("\n0,0,-0.001,10.0205,0.33333334,255,"),
                                                 HasSubstr("\n0,1,-511.9999,2000.1,1e-07,0,")));
}

TEST_F(PlaybackTest, BenchCountsWhatItTimed) {
  RecordCapture("a.pcap", 100);
  EXPECT_THAT(Lookout("bench a.pcap --json --runs 1").out,
              AllOf(StartsWith(R"({"scans":2,"points":38400,)"), HasSubstr(R"("decode":)")));
}

TEST_F(PlaybackTest, PointsOfSeveralLidarsAreNumberedApart) {
  PcapWriter writer(folder.path() / "a.pcap");
  for (int i = 0; i < 20; ++i) {
    const RawPacket packet = sensor.Next();
    writer.Write(packet.bytes(), sensor.now);
    if (i < 10) writer.Write(packet.bytes(), sensor.now, 2369);
  }
  writer.Close();
  const Outcome outcome =
      Lookout("points a.pcap --set lidars.1.listen=0.0.0.0:2369 --set lidars.2.listen=0.0.0.0:2370");
  EXPECT_THAT(outcome.err, HasSubstr("lidars.2: a.pcap holds no packets"));
  std::istringstream table(outcome.out);
  std::string lidars;
  for (std::string row; std::getline(table, row);) lidars += row.back();
  EXPECT_EQ(std::ranges::count(lidars, '0'), 20 * 384);
  EXPECT_EQ(std::ranges::count(lidars, '1'), 10 * 384);
}

}  // namespace
}  // namespace lookout
