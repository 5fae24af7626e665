#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "io/recordings/capture/play.hpp"
#include "io/recordings/capture/recording.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/real_data.hpp"

namespace lookout {
namespace {

constexpr char kSmokeClass = 110;
constexpr char kSolidClass = 99;

class RealWeather : public RealDataTest, private PerceptionObserver, private PointLabelSink {
 protected:
  void Replay(const std::string& input) {
    snapshots.clear();
    labels.clear();
    returns = airborne = 0;
    Perception perception({}, MakeLidarDecoder, *this);
    Play(*OpenRecording(Data(input)), perception, [&](const Input& each) {
      if (const auto* read = std::get_if<Cloud>(&each))
        cloud.assign(read->points.begin(), read->points.end());
    });
  }

  // Of the last cloud's points that `is_meant` picks, the share with this label.
  [[nodiscard]] double Share(PointLabel label, const auto& is_meant) const {
    double meant = 0;
    double labelled = 0;
    for (std::size_t i = 0; i < cloud.size(); ++i) {
      if (!is_meant(cloud[i])) continue;
      ++meant;
      labelled += labels[i] == label ? 1 : 0;
    }
    return labelled / meant;
  }

  void ExpectSmokeRemoved(const std::string& clip, double least_recall) {
    Replay("weather/vlp16_smoke/" + clip + ".pcap");
    std::ifstream file(Data("weather/vlp16_smoke/" + clip + ".label"), std::ios::binary);
    const std::string classes(std::istreambuf_iterator<char>(file), {});
    std::map<char, double> removed;
    for (std::size_t i = 0; i < labels.size(); ++i)
      removed[classes.at(i)] += labels[i] == PointLabel::kAirborne ? 1 : 0;
    EXPECT_GT(removed[kSmokeClass] / static_cast<double>(std::ranges::count(classes, kSmokeClass)),
              least_recall)
        << clip;
    EXPECT_LT(removed[kSolidClass], 0.01 * removed[kSmokeClass]) << clip;
  }

  std::vector<Snapshot> snapshots;
  std::vector<PointLabel> labels;  // By index.
  std::vector<Point> cloud;
  double returns = 0;
  double airborne = 0;

 private:
  void OnSnapshot(const Snapshot& snapshot) override { snapshots.push_back(snapshot); }
  PointLabelSink* LabelSink(std::size_t /*lidar*/) override { return this; }
  void OnLabel(std::uint64_t index, PointLabel label, std::optional<std::uint32_t> /*cluster*/) override {
    if (index >= labels.size()) labels.resize(index + 1);
    labels[index] = label;
    ++returns;
    airborne += label == PointLabel::kAirborne ? 1 : 0;
  }
};

TEST_F(RealWeather, APlumeIsRemovedAndItsShadowIsUnknown) {
  ExpectSmokeRemoved("plume_behind", 0.97);
  ExpectSmokeRemoved("plume_ahead", 0.97);
  const Health& health = snapshots[snapshots.size() - 3].health;
  EXPECT_TRUE(health.reasons.Has(Reason::kObscured));
  for (const float bearing_deg : {-10.0F, -20.0F, -35.0F, -45.0F}) {
    const std::size_t direction = DirectionOf(Radians(bearing_deg));
    EXPECT_FALSE(health.observed[direction]) << bearing_deg;
    EXPECT_LT(health.visibility[direction].range_m, 5) << bearing_deg;
    EXPECT_GT(health.visibility[direction].density, 0.5) << bearing_deg;
  }
  EXPECT_TRUE(health.observed[DirectionOf(Radians(90.0F))]);
  EXPECT_GT(health.visibility[DirectionOf(Radians(90.0F))].range_m, 10);
}

TEST_F(RealWeather, AnEngulfedSensorIsNeverOkAndTracksOnlyStrayRemnantsOfSmoke) {
  ExpectSmokeRemoved("engulfed", 0.96);
  for (const Snapshot& snapshot : snapshots) {
    EXPECT_NE(snapshot.health.status, Status::kOk);
    const auto near = std::ranges::count_if(
        snapshot.tracks, [](const TrackReport& track) { return track.box.centre_m.norm() < 2; });
    // The gate needs a few turns to learn the air. After that a stray remnant is all that gets through.
    EXPECT_LE(near, snapshot.scan_index < 5 ? 3 : 1) << snapshot.scan_index;
  }
}

TEST_F(RealWeather, PeopleKeepTheirIdsWhileSmokeGrowsBesideThem) {
  ExpectSmokeRemoved("onset", 0.9);
  const auto before = std::ranges::find(snapshots, 50U, &Snapshot::scan_index);
  EXPECT_TRUE(std::none_of(snapshots.begin(), before, [](const Snapshot& snapshot) {
    return snapshot.health.reasons.Has(Reason::kObscured);
  }));
  int people = 0;
  for (const TrackReport& track : before->tracks) {
    if (track.kind != Kind::kPedestrian || track.box.centre_m.norm() > 10) continue;
    ++people;
    EXPECT_EQ(std::ranges::count(snapshots.back().tracks, track.id, &TrackReport::id), 1) << track.id;
  }
  EXPECT_GE(people, 4);
}

TEST_F(RealWeather, DustIsRemovedButNotThePersonOrTheTargetBesideIt) {
  Replay("weather/vlp16_dust/dust-5m-4m-Frame77.pcd");
  EXPECT_GT(Share(PointLabel::kAirborne,
                  [](const Point& p) {
                    return std::abs(p.x_m) < 0.5 && p.y_m > 3.8 && p.y_m < 5.15 && p.z_m > -1.05;
                  }),
            0.85);
  EXPECT_EQ(Share(PointLabel::kObstacle,
                  [](const Point& p) { return std::hypot(p.x_m + 1.2, p.y_m - 3.8) < 0.4 && p.z_m > -1; }),
            1);
  EXPECT_EQ(Share(PointLabel::kObstacle,
                  [](const Point& p) {
                    return std::abs(p.x_m - 0.9) < 0.25 && std::abs(p.y_m - 5.1) < 0.1 && p.z_m > -1;
                  }),
            1);
}

TEST_F(RealWeather, FallingSnowIsRemovedAndReported) {
  Replay("weather/sequences/36/velodyne/042223.bin");
  EXPECT_NEAR(airborne / returns, 0.05, 0.005);  // Its labels count 10,400 flakes.
  EXPECT_TRUE(snapshots.back().health.reasons.Has(Reason::kObscured));
}

TEST_F(RealWeather, ClearAirRaisesNoAlarm) {
  for (const char* input :
       {"velodyne/vlp16_office.pcap", "velodyne/vlp16_room_dual.pcap", "velodyne/vlp16_corridor_oldbyte.pcap",
        "velodyne/hdl32e_driving_gps.pcap", "velodyne/vlp32c_halffov.pcap", "labelled/argoverse2/velodyne",
        "labelled/pandaset_002/velodyne"}) {
    Replay(input);
    EXPECT_LT(airborne / returns, 0.0005) << input;
    for (const Snapshot& snapshot : snapshots)
      ASSERT_FALSE(snapshot.health.reasons.Has(Reason::kObscured)) << input;
  }
}

}  // namespace
}  // namespace lookout
