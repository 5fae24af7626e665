#include "io/recordings/capture/recording_fixture.hpp"
#include "support/real_data.hpp"
#include "support/test_recordings.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::SizeIs;

class BagTest : public RecordingTest, public testing::WithParamInterface<std::string> {
 protected:
  // NOLINTNEXTLINE(modernize-use-nodiscard): parts are found by their folder.
  std::filesystem::path Bag(const std::string& stem, const std::vector<BagMessage>& messages) const {
    const std::filesystem::path path = folder.path() / (stem + "." + GetParam());
    (GetParam() == "db3" ? WriteSqliteBag : WriteMcapBag)(path, messages);
    return path;
  }
};

INSTANTIATE_TEST_SUITE_P(Storage, BagTest, testing::Values("db3", "mcap"));

TEST_P(BagTest, ASplitBagPlaysInOrderAndIsLeftAsItWas) {
  Bag("50% #_10", {ScanAt("/top", 9030ms)});
  Bag("50% #_9", {{"/tf", 8s, "other", "tf2_msgs/msg/TFMessage"}, ScanAt("/top", 9s)});
  folder.Write("50% #_11." + GetParam(), "");
  const Contents contents = Read(folder.path());
  EXPECT_THAT(contents.times, ElementsAre(Instant(8980ms), Instant(8990ms), Instant(9s), Instant(9010ms),
                                          Instant(9020ms), Instant(9030ms)));
  EXPECT_THAT(contents.warnings, ElementsAre(HasSubstr("_11.")));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

TEST_P(BagTest, TopicsAreLidarsInNameOrderWhateverClockStampsThem) {
  const auto bag = Bag("a", {ScanAt("/rear", 9s), ScanAt("/front", 9005ms, 3000s)});
  EXPECT_THAT(Read(bag).lidars, ElementsAre(0, 0, 0));
  EXPECT_THAT(Read(bag).warnings, ElementsAre(HasSubstr("/rear is lidars.1, which is not configured")));
  config.inlets.resize(2);
  EXPECT_THAT(Read(bag).lidars, ElementsAre(1, 0, 1, 0, 1, 0));
  EXPECT_EQ(Read(bag).times.back(), Instant(9005ms));
}

TEST_P(BagTest, ABagWithNoLidarIsRefusedWithItsTopics) {
  EXPECT_THAT(Refusal(Bag("a", {{"/points", 1s, "x", "sensor_msgs/msg/PointCloud2"}})),
              HasSubstr("Its topics: /points (sensor_msgs/msg/PointCloud2)"));
  EXPECT_THAT(Refusal(Bag("b", {{"/top", 1s, "\x28\xB5\x2F\xFD"}})), HasSubstr("compressed messages"));
}

TEST_P(BagTest, AScanThatClaimsAbsurdlyManyPacketsIsSkipped) {
  BagMessage absurd = ScanAt("/top", 8s);
  absurd.data.replace(20, 4, 4, '\xFF');
  const Contents contents = Read(Bag("a", {absurd, ScanAt("/top", 9s)}));
  EXPECT_THAT(contents.sizes, SizeIs(3));
  EXPECT_THAT(contents.warnings, ElementsAre(HasSubstr("unreadable: 1")));
}

TEST_P(BagTest, ACutBagPlaysUpToTheCut) {
  const auto bag = Bag("a", std::vector(30, ScanAt("/top", 9s)));
  std::filesystem::resize_file(bag, std::filesystem::file_size(bag) / 2);
  const Contents contents = Read(bag);
  EXPECT_THAT(contents.sizes, SizeIs(testing::AllOf(testing::Gt(30), testing::Lt(90))));
  EXPECT_THAT(contents.warnings, ElementsAre(HasSubstr("cut short")));
}

using RealBags = RealDataTest;

TEST_F(RealBags, EachGivesItsCapturesPackets) {
  for (const auto& [name, packets] :
       {std::pair<std::string, int>{"vlp16_room_dual", 603}, {"vlp32c_halffov", 379}}) {
    const auto bag = OpenRecording(Data("velodyne/ros2_bags") / name);
    const auto capture = OpenRecording(Data("velodyne") / (name + ".pcap"));
    int count = 0;
    for (; const auto input = bag->Next(); ++count) {
      ASSERT_TRUE(std::ranges::equal(std::get<Datagram>(*input).payload,
                                     std::get<Datagram>(capture->Next().value()).payload));
    }
    EXPECT_EQ(count, packets);
    EXPECT_THAT(bag->Warnings(), IsEmpty());
  }
}

}  // namespace
}  // namespace lookout
