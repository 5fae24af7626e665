#include <sqlite3.h>

#include "capture/bag_file.hpp"
#include "capture/recording_fixture.hpp"
#include "mcap/mcap_writer.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::SizeIs;

struct BagMessage {
  std::string topic;
  Duration logged;
  std::string data;
  std::string type{kVelodyneScanType};
};

// Three packets 10 ms apart, the last of them stamped `stamp`.
BagMessage ScanAt(const std::string& topic, Duration logged, Duration stamp) {
  std::string cdr("\0\1\0\0", 4);
  const auto add_number = [&](std::uint32_t number) {
    cdr.resize((cdr.size() + 3) / 4 * 4);
    cdr.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  for (const std::uint32_t number : {0, 0, 2}) add_number(number);
  cdr.append("v", 2);
  add_number(3);
  for (const Duration time : {stamp - 20ms, stamp - 10ms, stamp}) {
    add_number(time / 1s);
    add_number((time % 1s).count());
    cdr.append(reinterpret_cast<const char*>(PacketSource().Next().bytes().data()), kPacketBytes);
  }
  return {topic, logged, cdr};
}

BagMessage ScanAt(const std::string& topic, Duration time) { return ScanAt(topic, time + 1ms, time); }

void WriteMcapBag(const std::filesystem::path& path, const std::vector<BagMessage>& messages) {
  McapWriter writer(path, "test");
  for (const BagMessage& message : messages) {
    const std::uint16_t schema = writer.AddSchema(message.type, "ros2msg", "");
    writer.Write(writer.AddChannel(schema, message.topic, "cdr"), message.logged.count(), message.data);
    writer.WriteMetadata("ends the chunk", {});
  }
  writer.Close();
}

void WriteSqliteBag(const std::filesystem::path& path, const std::vector<BagMessage>& messages) {
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  std::ostringstream sql;
  sql << "PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; CREATE TABLE topics(id INTEGER PRIMARY KEY, name, "
         "type);"
         "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);";
  for (const BagMessage& message : messages) {
    sql << "INSERT INTO topics VALUES(NULL, '" << message.topic << "', '" << message.type << "');"
        << "INSERT INTO messages VALUES(NULL, last_insert_rowid(), " << message.logged.count() << ", x'"
        << std::hex;
    for (const unsigned char byte : message.data) sql << byte / 16 << byte % 16;
    sql << std::dec << "');";
  }
  EXPECT_EQ(sqlite3_exec(database, sql.str().c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  sqlite3_close(database);
}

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

TEST_P(BagTest, DamageIsSurvived) {
  ExpectDamageIsSurvived(Bag("a", {ScanAt("/top", 9s), ScanAt("/top", 10s)}), folder.path());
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
