#include <gmock/gmock.h>

#include "core/learning/learned_state.hpp"
#include "core/zones/zone_trial.hpp"

namespace lookout {
namespace {

SceneObject LyingAcross(double x_m, double appear_s = 0) {
  return {.shape = Shape::kLyingPerson,
          .motion = {.x_m = x_m, .heading_rad = Radians(90.0)},
          .appear_s = appear_s};
}

// An adult who has come to stand 1.9 m ahead sinks to the floor within 0.7 s.
std::vector<SceneObject> Collapse(const Motion& coming, double start_s) {
  constexpr double kStageS = 0.14;
  std::vector<SceneObject> stages{{.shape = Shape::kPerson, .motion = coming, .vanish_s = start_s}};
  for (int i = 0; i < 5; ++i) {
    stages.push_back({.shape = Shape::kPerson,
                      .motion = {.x_m = 1.9},
                      .length_m = 0.3F + 0.06F * i,
                      .width_m = 0.52,
                      .height_m = 1.55F - 0.25F * i,
                      .appear_s = start_s + kStageS * i,
                      .vanish_s = start_s + kStageS * (i + 1)});
  }
  stages.push_back(LyingAcross(1.9, start_s + kStageS * 5));
  return stages;
}

TEST(HiddenThings, WhoeverCollapsesUnderTheBeamsKeepsTheZoneShutWhateverTheirKind) {
  ZoneTrial trial{.scene = {.objects = OpenYard()},
                  .hazard = Collapse({.x_m = 1.9}, 2.03),
                  .zone = Rectangle(1.6, 2.7, 0.6),
                  .seconds = 6};
  EXPECT_TRUE(IsNeverClear(trial.Run().After(2)));

  trial.hazard = Collapse({.path = {{5.9, 0}, {1.9, 0}}}, 5.03);
  trial.seconds = 9;
  trial.options.model = BlankModel();
  EXPECT_TRUE(IsNeverClear(trial.Run().After(5)));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, FallBetweenTwoRareSnapshotsIsNotMissed) {
  ZoneTrial trial{
      .scene = {.objects = OpenYard()},
      .hazard = {{.shape = Shape::kPerson, .motion = {.x_m = 1.9}, .vanish_s = 2}, LyingAcross(1.9, 2)},
      .zone = Rectangle(0.9, 2.6, 0.6),
      .seconds = 7};
  trial.options.snapshot_period = std::chrono::milliseconds(200);
  EXPECT_TRUE(IsNeverClear(trial.Run()));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, BlindConeThatNobodyVouchedForMayHoldALyingAdult) {
  ZoneTrial trial{.scene = {.objects = OpenYard(), .sensor = LidarAt(1.2)},
                  .hazard = {LyingAcross(3)},
                  .zone = Rectangle(1.6, 4.5, 0.9),
                  .seconds = 5};
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
  trial.options.starts_clear = false;
  EXPECT_TRUE(IsNeverClear(trial.Run()));
}

TEST(HiddenThings, AdultLyingInABareCorridorIsKeptThoughTheWayDrivenIsInDoubt) {
  ZoneTrial trial{.scene = {.objects = {Wall({-150, -1.5}, {150, -1.5}), Wall({-150, 1.5}, {150, 1.5})},
                            .vehicle = {.motion = {.vx_mps = 0.5}}},
                  .hazard = {LyingAcross(8)},
                  .zone = Rectangle(0.9, 2.2, 0.55),
                  .seconds = 14.2};
  EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(2.3)));

  // Between bare walls unknown is a fair answer, so the twin has pillars that show the way driven.
  for (int i = -3; i < 7; ++i)
    trial.scene.objects.push_back(BoxAt(4 * i + i * i % 3, i % 2 == 0 ? 1.3 : -1.3, {0.4, 0.3, 3}));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, ForksThatComeInOverTheHighestBeamShutTheZone) {
  const auto from_the_left = [](SceneObject part) {
    const Motion end = part.motion;
    part.motion = {.path = {{end.x_m, end.y_m + 2.1, 1}, {end.x_m, end.y_m}}, .speed_mps = 0.5};
    return part;
  };
  ZoneTrial trial = LowRobotIn({.objects = OpenYard()}, 10);
  trial.hazard = {from_the_left(BoxAt(1, 0.3, {1.2, 0.1, 0.04}, 0.9)),
                  from_the_left(BoxAt(1.5, 0.3, {1.2, 0.1, 0.04}, 0.9)),
                  from_the_left(BoxAt(1.25, 2, {2.2, 1.1, 2.1}))};
  // From when the tips are 0.1 m inside.
  EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(2, 0.95)));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, ToddlerWhoCreepsUnderTheBeamsShutsTheZone) {
  const ZoneTrial trial{.scene = {.objects = OpenYard()},
                        .hazard = {{.shape = Shape::kPerson,
                                    .motion = {.path = {{5, 0}, {1.3, 0}}, .speed_mps = 0.3},
                                    .height_m = 0.5}},
                        .zone = Rectangle(0.9, 2.2, 0.6),
                        .seconds = 17.5};
  EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(2.1)));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, ChildWhoStepsInUnderAHighLidarOnTheMoveShutsTheZone) {
  const ZoneTrial trial{.scene = {.objects = OpenYard(),
                                  .sensor = LidarAt(1.17),
                                  .vehicle = {.motion = {.path = {{0, 0}, {2.6, 0}}, .speed_mps = 0.6}}},
                        .hazard = {{.shape = Shape::kPerson,
                                    .motion = {.path = {{3.5, -1.3, 2.7}, {3.5, 0}}, .speed_mps = 1.3},
                                    .height_m = 0.8}},
                        .zone = Rectangle(0.6, 1.3, 0.45),
                        .seconds = 6};
  EXPECT_TRUE(IsNeverClear(trial.Run().After(3.7)));
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));
}

TEST(HiddenThings, DirtOverTheLowestLasersLetsNoChildInUnnoticed) {
  ZoneTrial trial{.scene = {.objects = OpenYard()}, .zone = Rectangle(1, 3.6, 0.55), .seconds = 10};
  EXPECT_TRUE(IsMostlyClear(trial.RunTwin()));

  trial.scene.sensor.dirt = {
      {.bearings = {Radians(-30.0F), Radians(60.0F)}, .highest_rad = Radians(-6.0F), .appear_s = 2}};
  trial.hazard = {{.shape = Shape::kPerson,
                   .motion = {.path = {{7, 0, 2.5}, {2.5, 0}}, .speed_mps = 1},
                   .height_m = 0.5}};
  EXPECT_TRUE(IsNeverClear(trial.Run().WithFirstObjectWithin(3.5)));
}

}  // namespace
}  // namespace lookout
