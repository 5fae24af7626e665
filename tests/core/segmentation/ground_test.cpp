#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <string>
#include <tuple>

#include "core/segmentation/segmented_scene.hpp"

namespace lookout {
namespace {

using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

class GroundFromAnySensor : public testing::TestWithParam<std::tuple<std::string, float>> {
 protected:
  static Scene WithSensor(Scene scene) {
    scene.sensor.model = std::get<0>(GetParam());
    scene.sensor.mount.position_m.z() = Height();
    return scene;
  }
  static float Height() { return std::get<1>(GetParam()); }

  // Just beyond where the lowest beam of a VLP-16 meets the ground.
  static double InView() { return 4.0 * Height(); }

  // Farther out a lone, grazing ring is all there is, and it may as well lie on a wall as on the ground.
  static float WellSeen() { return std::min(50 * Height(), 20.0F); }
};

INSTANTIATE_TEST_SUITE_P(Mounts, GroundFromAnySensor,
                         testing::Combine(testing::Values("vlp-16", "hdl-32e"),
                                          testing::Values(0.3F, 1.0F, 2.0F)));

TEST_P(GroundFromAnySensor, FindsItsOwnHeightAndNoObstacleOnAnEmptySlope) {
  const SegmentedScene seen(WithSensor({.ground = {.slope_x = 0.1F}}));
  EXPECT_NEAR(seen.floor.value().sensor_height_m, Height(), 0.02);
  EXPECT_THAT(seen.clusters, IsEmpty());
}

TEST_P(GroundFromAnySensor, RampIsGroundAndThePersonOnItIsNot) {
  const float rise_m = 200 * std::tan(Radians(8.0F));
  const SegmentedScene seen(
      WithSensor({.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 9, .y_m = 1.5}}},
                  .ground = {.patches = {{.x_m = 105, .length_m = 200, .width_m = 400, .rise_m = rise_m}}}}));
  EXPECT_THAT(seen.Phantoms(WellSeen()), IsEmpty());
  EXPECT_GT(seen.Share(0, PointLabel::kObstacle), 0.85);
}

TEST_P(GroundFromAnySensor, PitchingMakesNoObstacle) {
  const SegmentedScene seen(
      WithSensor({.vehicle = {.pitch_amplitude_rad = Radians(4.0F), .pitch_period_s = 1}}), 8);
  EXPECT_THAT(seen.Phantoms(WellSeen()), IsEmpty());
}

TEST_P(GroundFromAnySensor, LowBoxIsKeptWhilePitching) {
  const SceneObject box{
      .motion = {.x_m = 0, .y_m = InView()}, .length_m = 0.5F, .width_m = 0.8F, .height_m = 0.3F};
  const SegmentedScene seen(
      WithSensor({.objects = {box}, .vehicle = {.pitch_amplitude_rad = Radians(4.0F), .pitch_period_s = 1}}),
      5);
  std::set<Duration::rep> turns;
  for (const auto& found : seen.ClustersOf(0))
    turns.insert(found.cluster.time.time_since_epoch() / std::chrono::milliseconds(100));
  EXPECT_THAT(turns, SizeIs(5));
}

TEST_P(GroundFromAnySensor, LyingPersonIsAnObstacle) {
  const SegmentedScene seen(
      WithSensor({.objects = {{.shape = Shape::kLyingPerson, .motion = {.x_m = 0, .y_m = InView()}}}}));
  EXPECT_THAT(seen.ClustersOf(0), Not(IsEmpty()));
}

TEST_P(GroundFromAnySensor, LowThingsAreObstaclesWhereverBeamsMeetThemAboveTheAnkle) {
  for (double range_m = 2; range_m < 16; range_m += 0.7) {
    const Scene scene = WithSensor(
        {.objects = {{.shape = Shape::kLyingPerson, .motion = {.y_m = range_m}},
                     {.motion = {.y_m = -range_m}, .length_m = 0.5F, .width_m = 0.5F, .height_m = 0.3F},
                     {.motion = {.x_m = -range_m}, .length_m = 0.3F, .width_m = 0.3F, .height_m = 0.15F}}});
    const SegmentedScene seen(scene, 1);
    for (ObjectId object = 0; object < 3; ++object) {
      const auto telling = std::ranges::count_if(seen.returns, [&](const auto& r) {
        return r.hit == object && r.levelled_m.z() + Height() > 0.13F;
      });
      EXPECT_TRUE(telling < 5 || !seen.ClustersOf(object).empty())
          << "object " << object << " at " << range_m;
    }
  }
}

TEST_P(GroundFromAnySensor, ThinPoleAndLyingChildAreFoundOnASlope) {
  for (double range_m = 2; range_m < 16; range_m += 1.3) {
    const SegmentedScene seen(WithSensor({.objects = {{.shape = Shape::kPole,
                                                       .motion = {.x_m = -range_m},
                                                       .length_m = 0.03F,
                                                       .width_m = 0.03F},
                                                      {.shape = Shape::kLyingPerson,
                                                       .motion = {.y_m = range_m},
                                                       .length_m = 1.1F,
                                                       .width_m = 0.35F,
                                                       .height_m = 0.2F}},
                                          .ground = {.slope_x = 0.1F}}),
                              1);
    for (ObjectId object = 0; object < 2; ++object) {
      const auto telling = std::ranges::count_if(seen.returns, [&](const auto& r) {
        return r.hit == object && r.levelled_m.z() + Height() > 0.13F && r.levelled_m.z() + Height() < 2;
      });
      EXPECT_TRUE(telling < 5 || !seen.ClustersOf(object).empty())
          << "object " << object << " at " << range_m;
    }
  }
}

TEST_P(GroundFromAnySensor, NeverClimbsTheSideOfACar) {
  const SegmentedScene seen(
      WithSensor({.objects = {{.shape = Shape::kCar, .motion = {.x_m = -4, .y_m = -3}},
                              {.shape = Shape::kCar, .motion = {.x_m = 6, .y_m = 3}}}}));
  for (const auto& r : seen.returns) {
    if (r.hit >= 0 && r.label == PointLabel::kGround) {
      ASSERT_LT(r.levelled_m.z() + Height(), 0.3F);
    }
  }
}

TEST(Ground, OneRingAFewCentimetresUpShowsALowThing) {
  // The beam at -7 degrees lands at 8.14 m.
  for (const float slope : {0.0F, 0.1F}) {
    for (const double up_m : {0.035, 0.05, 0.07, 0.09}) {
      const double face_m = (1 - up_m) / std::tan(Radians(7.0));
      const SegmentedScene seen(
          {.objects =
               {{.motion = {.y_m = face_m + 0.175}, .length_m = 1.1F, .width_m = 0.35F, .height_m = 0.2F},
                {.motion = {.x_m = -face_m - 0.075}, .length_m = 0.15F, .width_m = 0.15F, .height_m = 0.15F}},
           .ground = {.slope_x = slope}});
      EXPECT_THAT(seen.ClustersOf(0), SizeIs(2)) << up_m << " m up, slope " << slope;
      EXPECT_THAT(seen.ClustersOf(1), SizeIs(2)) << up_m << " m up, slope " << slope;
      EXPECT_THAT(seen.Phantoms(40), IsEmpty());
    }
  }
}

TEST(Ground, SpeedCushionIsGround) {
  for (const float y_m : {4.0F, 4.4F, 4.8F, 5.2F, 5.6F, 6.0F, 7.2F, 7.6F}) {
    const GroundPatch up{.y_m = y_m - 0.5F, .heading_rad = Radians(90.0F), .width_m = 1.7F, .rise_m = 0.06F};
    const GroundPatch down{
        .y_m = y_m + 0.5F, .heading_rad = Radians(-90.0F), .width_m = 1.7F, .rise_m = 0.06F};
    EXPECT_THAT(SegmentedScene({.ground = {.patches = {up, down}}}, 1).clusters, IsEmpty()) << y_m;
  }
}

TEST(Ground, RaisedPavingSlabsAreGround) {
  Scene scene;
  for (int i = 0; i < 16; ++i) {
    const float range_m = 4 + 0.5F * i;
    const float bearing_rad = Radians(137.5F) * i;
    scene.ground.patches.push_back(
        {.x_m = range_m * std::cos(bearing_rad), .y_m = range_m * std::sin(bearing_rad), .height_m = 0.015F});
  }
  EXPECT_THAT(SegmentedScene(scene).clusters, IsEmpty());
}

TEST(Ground, RingThatStepsUpAndStaysUpIsGround) {
  const SegmentedScene seen(
      {.ground = {.patches = {{.y_m = 22, .length_m = 100, .width_m = 40, .height_m = 0.03F}}}});
  EXPECT_THAT(seen.clusters, IsEmpty());
  EXPECT_GT(seen.Share(kHitGround, PointLabel::kGround), 0.999);
}

TEST(Ground, KerbIsAnObstacleAndThePavementBehindItIsGround) {
  Scene scene{.ground = {.patches = {{.y_m = 13, .length_m = 100, .width_m = 20, .height_m = 0.15F}}}};
  scene.sensor.model = "hdl-32e";
  const SegmentedScene seen(scene);
  EXPECT_THAT(seen.clusters, Not(IsEmpty()));
  int on_pavement = 0;
  int taken_for_obstacle = 0;
  for (const auto& r : seen.returns) {
    if (r.hit != kHitGround || r.levelled_m.y() < 3.5F || r.levelled_m.y() > 20) continue;
    ++on_pavement;
    taken_for_obstacle += static_cast<int>(r.label == PointLabel::kObstacle);
  }
  EXPECT_LT(taken_for_obstacle, on_pavement / 50);
}

TEST(Ground, RoomWhoseFloorIsOutOfSightHasNone) {
  Scene scene{.objects = {Wall({-2, -2}, {2, -2}), Wall({2, -2}, {2, 2}), Wall({2, 2}, {-2, 2}),
                          Wall({-2, 2}, {-2, -2})}};
  scene.sensor.mount.position_m.z() = 1.5F;
  const SegmentedScene seen(scene);
  EXPECT_FALSE(seen.floor.has_value());
  EXPECT_EQ(seen.Share(0, PointLabel::kGround), 0);
}

TEST(Ground, DeskThatTheSensorStandsOnHidesNothingBelowIt) {
  Scene scene{.objects = {{.motion = {.x_m = -4}, .length_m = 0.5F, .width_m = 0.5F, .height_m = 0.5F},
                          {.length_m = 2, .width_m = 2, .height_m = 0.04F, .lift_m = 0.7F}}};
  scene.objects.back().motion.x_m = 0.9;
  scene.sensor.mount.position_m.z() = 0.8F;
  EXPECT_GT(SegmentedScene(scene).Share(0, PointLabel::kObstacle), 0.7);
}

TEST(Ground, TableTopsAreNotTakenForTheFloor) {
  Scene scene;
  scene.sensor.model = "hdl-32e";
  scene.sensor.mount.position_m.z() = 1.3F;
  for (const double y_m : {-2.0, 2.0}) {
    scene.objects.push_back(
        {.motion = {.y_m = y_m}, .length_m = 8, .width_m = 2.5F, .height_m = 0.04F, .lift_m = 0.7F});
  }
  const SegmentedScene seen(scene);
  EXPECT_NEAR(seen.floor.value().sensor_height_m, 1.3, 0.03);
  EXPECT_EQ(seen.Share(0, PointLabel::kGround), 0);
}

}  // namespace
}  // namespace lookout
