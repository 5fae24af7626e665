#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "sensors/lidars/makers.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// An HDL-32E high at the front, and a VLP-16 low at the rear that faces back and turns at its own rate.
class TwoLidarRobot : private PerceptionObserver {
 public:
  TwoLidarRobot(const Scene& scene, const PerceptionOptions& options)
      : lidars_{SimulatedLidar(With(scene, 0)), SimulatedLidar(With(scene, 1))},
        perception_(options, MakeLidarDecoder, *this) {}

  static PerceptionOptions Options() {
    PerceptionOptions options = FixedSensor();
    options.lidars.resize(2);
    for (std::size_t i = 0; i < 2; ++i) options.lidars[i].segmenter.mount = With({}, i).sensor.mount;
    return options;
  }

  void RunFor(Duration duration, const std::function<void(const Snapshot&)>& each = {}) {
    each_ = each;
    for (const Instant end = now_ + duration; now_ < end;) {
      const std::size_t i = next_[0]->time <= next_[1]->time ? 0 : 1;
      now_ = next_[i]->time;
      const float azimuth_deg =
          static_cast<float>(RawPacket(next_[i]->bytes).azimuth(0)) / kAzimuthUnitsPerDegree;
      const bool is_cropped = sends_front_only && azimuth_deg > 102 && azimuth_deg < 254;
      if (is_plugged[i] && !is_cropped)
        perception_.Process(Datagram{.lidar = i, .payload = next_[i]->bytes, .arrival = now_, .drops = {}});
      next_[i] = &lidars_[i].NextPacket();
    }
  }

  std::array<bool, 2> is_plugged{true, true};
  bool sends_front_only = false;  // From azimuth 260 to 100 degrees.
  Snapshot latest;

 private:
  static Scene With(Scene scene, std::size_t lidar) {
    scene.sensor = lidar == 0
                       ? Sensor{.model = "hdl-32e", .mount = {.position_m = {0.8F, 0.3F, 1.6F}}}
                       : Sensor{.mount = {.position_m = {-0.8F, -0.3F, 0.7F}, .yaw_rad = Radians(180.0F)},
                                .turn_rate_hz = 10.7};
    return scene;
  }

  void OnSnapshot(const Snapshot& snapshot) override {
    latest = snapshot;
    if (each_) each_(snapshot);
  }

  std::array<SimulatedLidar, 2> lidars_;
  std::array<const SimulatedPacket*, 2> next_{&lidars_[0].NextPacket(), &lidars_[1].NextPacket()};
  Perception perception_;
  std::function<void(const Snapshot&)> each_;
  Instant now_;
};

const Scene kFourThings{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = -2, .y_m = 4, .vx_mps = 1.4}},
                                    {.shape = Shape::kPole, .motion = {.x_m = 5, .y_m = -1}},
                                    {.motion = {.x_m = -6, .y_m = 1}},
                                    {.shape = Shape::kCar, .motion = {.x_m = 1, .y_m = -7}}}};

TEST(TwoLidars, WhatBothSeeIsOneTrackThatOutlivesEither) {
  for (const std::size_t lost : {0, 1}) {
    TwoLidarRobot robot(kFourThings, TwoLidarRobot::Options());
    robot.RunFor(1s);
    EXPECT_EQ(robot.latest.health.status, Status::kOk);

    std::set<std::uint64_t> ids;
    const auto check = [&](const Snapshot& snapshot) {
      EXPECT_EQ(snapshot.tracks.size(), kFourThings.objects.size());
      EXPECT_EQ(std::ranges::count(snapshot.tracks, true, &TrackReport::moving), 1);
      for (const TrackReport& track : snapshot.tracks) ids.insert(track.id);
    };
    robot.RunFor(600ms, check);
    robot.is_plugged[lost] = false;
    robot.RunFor(1s, check);
    EXPECT_EQ(ids.size(), kFourThings.objects.size());
    EXPECT_EQ(robot.latest.health.status, Status::kDegraded);
    EXPECT_TRUE(robot.latest.health.observed.all());
  }
}

TEST(TwoLidars, LosingOneDegradesOnlyItsDirections) {
  PerceptionOptions options = TwoLidarRobot::Options();
  const Arc own_end{Radians(260.0F), Radians(200.0F)};
  for (LidarOptions& lidar : options.lidars) lidar.field_of_view = own_end;
  TwoLidarRobot robot(kFourThings, options);
  robot.sends_front_only = true;
  robot.RunFor(1s);
  EXPECT_EQ(robot.latest.health.status, Status::kOk);
  EXPECT_TRUE(robot.latest.health.observed.all());

  robot.is_plugged[1] = false;
  robot.RunFor(600ms);
  const Health& health = robot.latest.health;
  EXPECT_EQ(health.status, Status::kDegraded);
  EXPECT_EQ(health.lidars[0].status, Status::kOk);
  EXPECT_TRUE(health.lidars[1].reasons.Has(Reason::kNoData));
  for (const int degrees : {0, 80, 280}) EXPECT_TRUE(health.observed[degrees / 5]) << degrees;
  for (const int degrees : {120, 180, 240}) EXPECT_FALSE(health.observed[degrees / 5]) << degrees;
  EXPECT_LT(TrackNear(robot.latest, {5, -1}).value().unseen, 200ms);
}

}  // namespace
}  // namespace lookout
