#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"

namespace lookout {
namespace {

TEST(ThinThings, TapeOrChainIsStillThereBetweenTwoRings) {
  ZoneTrial trial{.scene = {.objects = OpenYard(), .vehicle = {.motion = {.vx_mps = 1}}},
                  .zone = Rectangle(0.9, 3, 0.55),
                  .seconds = 9.05};
  for (const SceneObject& barrier :
       {BoxAt(10, 0, {0.01, 4, 0.05}, 0.9), BoxAt(10, 0, {0.02, 4, 0.02}, 0.7)}) {
    trial.hazard = {barrier};
    EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(2.85))) << barrier.lift_m;
  }
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(ThinThings, ChainThatRisesOverTheBeamsMayHaveStoppedJustAboveThem) {
  for (const char* model : {"vlp-16", "hdl-32e"}) {
    SceneObject chain{.shape = Shape::kChain,
                      .motion = {.x_m = 1.2, .heading_rad = Radians(90.0)},
                      .length_m = 3,
                      .height_m = 0.7};
    chain.lift_changes = {{1.5, 1.1, 1.5}};
    ZoneTrial trial{.scene = {.objects = OpenYard(), .sensor = LidarAt(0.8)},
                    .hazard = {chain},
                    .zone = Rectangle(0.5, 1.5, 0.5),
                    .seconds = 5};
    trial.scene.sensor.model = model;
    EXPECT_TRUE(IsNeverClear(trial.Run().After(0.5))) << model;
  }
}

// The vehicle drives past a trunk, under whatever reaches out from it.
ZoneTrial PastATrunk(const SceneObject& overhead, float lidar_height_m, double speed_mps, double way_m) {
  return {.scene = {.objects = OpenYard(),
                    .sensor = LidarAt(lidar_height_m),
                    .vehicle = {.motion = {.vx_mps = speed_mps}}},
          .hazard = {{.shape = Shape::kPole,
                      .motion = {.x_m = 12, .y_m = 2},
                      .length_m = 0.4,
                      .width_m = 0.4,
                      .height_m = 2.6},
                     overhead},
          .zone = Rectangle(1.5, 6, 0.6),
          .seconds = way_m / speed_mps};
}

void ExpectFreeWayAndATrunk(const ZoneTrial& trial) {
  Percentage way_is_tracked;
  Percentage trunk_is_tracked;
  const ZoneHistory history =
      trial
          .Run([&](const Snapshot& snapshot, const Truth& truth) {
            if (snapshot.time < Instant(FromSeconds(0.5))) return;
            for (const float x_m : {1, 2, 3, 4, 5})
              way_is_tracked.Add(!TracksOver(snapshot, {x_m, 0}, 0.5).empty());
            trunk_is_tracked.Add(!TracksOver(snapshot, truth.objects[0].box.centre_m, 0.35).empty());
          })
          .After(0.5);
  EXPECT_EQ(history.PercentIn(ZoneState::kOccupied), 0) << history.Changes();
  EXPECT_TRUE(IsMostlyClear(history));
  EXPECT_EQ(way_is_tracked.value(), 0);
  EXPECT_GE(trunk_is_tracked.value(), 95);
}

TEST(ThinThings, RoofOverTheWayLeavesItFree) {
  ExpectFreeWayAndATrunk(PastATrunk(BoxAt(12, 1, {6, 6, 2}, 2.5), 1, 1.5, 13));
}

TEST(ThinThings, LeavesOverTheWayLeaveItFree) {
  SceneObject crown = BoxAt(12, 1, {6, 6, 3}, 2.5);
  crown.shape = Shape::kBush;
  ZoneTrial trial = PastATrunk(crown, 0.9, 2, 13);
  trial.scene.seed = 2;
  ExpectFreeWayAndATrunk(trial);
}

TEST(ThinThings, BarAcrossTheWayShutsItAndIsATrackAtItsHeight) {
  const auto is_at_its_height = [](const TrackReport& track) {
    return track.bottom_m < 0.92F && track.top_m > 0.78F;
  };
  for (const float lidar_height_m : {1.0F, 0.6F}) {
    Percentage is_tracked;
    const ZoneTrial trial = PastATrunk(BoxAt(12, 0, {0.1, 3.6, 0.1}, 0.8), lidar_height_m, 1.5, 10.3);
    const ZoneHistory history = trial.Run([&](const Snapshot& snapshot, const Truth& truth) {
      const Eigen::Vector2f& bar_m = truth.objects[1].box.centre_m;
      if (bar_m.x() < 5.7F)
        is_tracked.Add(std::ranges::any_of(TracksOver(snapshot, bar_m, 0.25), is_at_its_height));
    });
    EXPECT_TRUE(IsNeverClear(history.WithFirstObjectWithin(5.7))) << lidar_height_m;
    EXPECT_GE(is_tracked.value(), 95) << lidar_height_m;
  }
}

}  // namespace
}  // namespace lookout
