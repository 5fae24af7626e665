#include "io/recordings/capture/play.hpp"

#include <algorithm>

#include "io/recordings/capture/recording_fixture.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/real_data.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

struct Played : PerceptionObserver {
  explicit Played(const std::filesystem::path& path) {
    Perception perception(FixedSensor(), MakeLidarDecoder, *this);
    Play(*OpenRecording(path), perception);
  }
  void OnSnapshot(const Snapshot& snapshot) override {
    statuses.push_back(snapshot.health.status);
    lidar = snapshot.health.lidars.at(0);
  }
  void OnRays(std::size_t /*lidar*/, const RayBatch& packet) override {
    returns += std::ranges::count_if(packet.points, IsReturn);
  }

  std::vector<Status> statuses;
  LidarHealth lidar;
  long returns = 0;
};

using PlayTest = RecordingTest;

TEST_F(PlayTest, SilenceShowsAsBlindAndAGapOfYearsEnds) {
  for (const Duration gap : {Duration(2s), Duration(24h * 3650)}) {
    PcapWriter writer(capture);
    Record(writer, 200);
    sensor.now += gap;
    sensor.stamp_us += 1e6 * Seconds(gap);
    Record(writer, 200);
    writer.Close();
    const Played played(capture);
    EXPECT_GT(std::ranges::count(played.statuses, Status::kBlind), 20);
    EXPECT_LT(played.statuses.size(), 300);
    EXPECT_NE(played.statuses.back(), Status::kBlind);
  }
}

TEST_F(PlayTest, ACaptureOfOnePacketGivesASnapshotOfIt) {
  PcapWriter writer(capture);
  Record(writer, 1);
  writer.Close();
  const Played played(capture);
  EXPECT_EQ(played.returns, 384);
  EXPECT_EQ(played.lidar.packets.decoded, 1);
}

using RealCaptures = RealDataTest;

TEST_F(RealCaptures, EveryReturnIsDecodedAsTheRightModel) {
  struct Expected {
    std::string name;
    long returns;
  };
  for (const auto& [name, returns] : std::vector<Expected>{{"hdl32e_driving_gps", 252057},
                                                           {"hdl32e_pole_crossroads", 173104},
                                                           {"hdl32e_street_traffic_gps", 872800},
                                                           {"vlp16_corridor_oldbyte", 700400},
                                                           {"vlp16_driving_gps", 87529},
                                                           {"vlp16_office", 203034},
                                                           {"vlp16_room_dual", 118863},
                                                           {"vlp32c_halffov", 131305},
                                                           {"vls128_junction", 867490}}) {
    SCOPED_TRACE(name);
    const Played played(Data("velodyne") / (name + ".pcap"));
    EXPECT_EQ(played.returns, returns);
    ASSERT_FALSE(played.lidar.model.empty());
    std::string model(played.lidar.model);
    std::erase(model, '-');
    EXPECT_TRUE(name.starts_with(model)) << model;
    const PacketCounts& packets = played.lidar.packets;
    EXPECT_EQ(packets.lost + packets.malformed + packets.wrong_model + packets.repeated, 0);
  }
}

TEST_F(RealCaptures, AnHdl64eIsBlindWithoutItsCalibration) {
  const Played played(Data("velodyne") / "hdl64e_yard_legacy.pcap");
  EXPECT_EQ(played.returns, 0);
  EXPECT_EQ(played.lidar.status, Status::kBlind);
  EXPECT_TRUE(played.lidar.reasons.Has(Reason::kNoCalibration));
}

}  // namespace
}  // namespace lookout
