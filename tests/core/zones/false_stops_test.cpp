#include <gmock/gmock.h>

#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"

namespace lookout {
namespace {

TEST(FalseStops, LowCartThatCrossedTheBlindConeAndParkedInViewIsNotInItAnyMore) {
  SceneObject cart = BoxAt(0, 0, {0.8, 0.5, 0.35});
  cart.motion = {.path = {{-1.3, 6}, {-1.3, -6}}, .speed_mps = 1.1, .head_start_s = 0.03};
  const ZoneTrial trial{
      .scene = {.objects = OpenYard()}, .hazard = {cart}, .zone = Rectangle(0.9, 2.2, 0.55), .seconds = 14};
  EXPECT_TRUE(IsMostlyClear(trial.Run().After(12)));
}

TEST(FalseStops, RackThatWasPassedDoesNotHauntAHaltBeyondIt) {
  Scene scene{.objects = {BoxAt(4, 1.55, {0.09, 0.09, 6}), BoxAt(5.35, 1.55, {2.6, 0.05, 0.11}, 1.7),
                          BoxAt(4.48, 2.05, {0.8, 1.2, 0.144}), Wall({50, 10}, {-5, 10}, 8),
                          Wall({-5, 10}, {-5, -4}, 8)},
              .vehicle = {.motion = {.path = {{-2, 0}, {9.9, 0}}, .speed_mps = 1.5}}};
  for (const double x_m : {5.35, 6.22, 7.18, 8.05})
    scene.objects.push_back(BoxAt(x_m, 2.07, {0.8, 1.2, 0.6}));
  for (const double x_m : {4.48, 5.35, 8.05})
    scene.objects.push_back(BoxAt(x_m, 2.05, {0.8, 1.2, 1.2}, 1.81));
  EXPECT_TRUE(IsMostlyClear(LowRobotIn(scene, 13).Run().After(1)));
}

TEST(FalseStops, NoSnowflakeStaysBehindAsAnObstacle) {
  const ZoneTrial trial{.scene = {.objects = {Wall({-5, -6}, {25, -6}),
                                              Wall({-5, 6}, {25, 6}),
                                              {.shape = Shape::kVan, .motion = {.x_m = 8, .y_m = 4}},
                                              {.shape = Shape::kVan, .motion = {.x_m = 18, .y_m = -4}},
                                              PoleAt(12, -3),
                                              PoleAt(16, 3),
                                              PoleAt(4, -3)},
                                  .vehicle = {.motion = {.path = {{0, 0}, {15.6, 0}}, .speed_mps = 2}},
                                  .air = {.snow = 0.03}},
                        .zone = Rectangle(1, 3, 0.6),
                        .seconds = 15};
  EXPECT_TRUE(IsMostlyClear(trial.Run().After(1)));
}

TEST(FalseStops, SomebodyCloseByShutsTheZoneOnlyUntilTheyHaveSteppedAside) {
  ZoneTrial trial = LowRobotIn({.objects = Walled({}, {-4, -4}, {20, 4}),
                                .vehicle = {.motion = {.path = {{0, 0, 1}, {9, 0}}, .speed_mps = 1.5}}},
                               16.5);
  trial.hazard = {{.shape = Shape::kPerson, .motion = {.path = {{9.9, 0, 10}, {9.9, 3}}}}};
  const ZoneHistory history = trial.Run();
  EXPECT_TRUE(IsNeverClear(history.WithFirstObjectWithin(1.85, 0.4)));
  EXPECT_TRUE(IsMostlyClear(history.After(15)));
}

constexpr double kBayM = 2.7;

// The beams of one bay of a rack, and what lies on its two lower levels.
void AddBay(double from_x_m, double y_m, Dice& dice, std::vector<SceneObject>& objects) {
  constexpr std::array kLoadHeightsM{0.144F, 0.6F, 1.0F, 1.2F, 1.4F, 1.4F};
  const double middle_m = from_x_m + kBayM / 2;
  for (const float lift_m : {1.7F, 3.4F}) {
    for (const double side_m : {-0.5, 0.5})
      objects.push_back(BoxAt(middle_m, y_m + side_m, {2.6, 0.05, 0.11}, lift_m));
  }
  for (const double x_m : {middle_m - 0.87, middle_m, middle_m + 0.87}) {
    const float height_m = kLoadHeightsM.at(static_cast<std::size_t>(dice.Uniform(0, kLoadHeightsM.size())));
    if (dice.Uniform() < 0.8F)
      objects.push_back(BoxAt(x_m, y_m + dice.Uniform(-0.04, 0.04), {0.8, 1.2, height_m}));
    if (dice.Uniform() < 0.7F) objects.push_back(BoxAt(x_m, y_m, {0.8, 1.2, 1.2}, 1.81));
  }
}

// Four rows, with aisles 3 m wide along y = 0 and y = 5.4.
void AddRacks(std::vector<SceneObject>& objects) {
  constexpr int kBays = 14;
  Dice dice(1, 0);
  for (const double y_m : {-2.05, 2.05, 3.35, 7.45}) {
    for (int bay = 0; bay <= kBays; ++bay) {
      const double x_m = 4 + kBayM * bay;
      for (const double side_m : {-0.5, 0.5}) objects.push_back(BoxAt(x_m, y_m + side_m, {0.09, 0.09, 6}));
      if (bay < kBays) AddBay(x_m, y_m, dice, objects);
    }
  }
}

// The staff and a forklift keep to the sides of the vehicle's round.
Scene Warehouse() {
  const auto pacing = [](std::vector<Waypoint> path, double speed_mps) {
    return Motion{.path = std::move(path), .speed_mps = speed_mps, .loop = true};
  };
  const double facing_rad = Radians(-90.0);
  std::vector<SceneObject> objects{
      PoleAt(-4, -3),
      PoleAt(49, -3),
      {.shape = Shape::kPerson, .motion = pacing({{6, 1, 6}, {20, 1, 8}, {38, 1, 5}, {20, 1, 2}}, 1.1)},
      {.shape = Shape::kPerson, .motion = pacing({{40, -1, 4}, {8, -1, 7}}, 1.3)},
      {.shape = Shape::kPerson, .motion = pacing({{10, 6.4, 10}, {36, 6.4, 5}}, 1)},
      {.shape = Shape::kPerson, .motion = {.x_m = 25, .y_m = 4.35, .heading_rad = facing_rad}},
      {.shape = Shape::kPerson,
       .motion = {.x_m = 14, .y_m = 4.4, .heading_rad = facing_rad},
       .length_m = 0.6,
       .width_m = 0.55,
       .height_m = 1},
      {.shape = Shape::kPerson, .motion = pacing({{47.5, -2, 3}, {47.5, 8, 3}}, 1.4)},
      BoxAt(32, 4.4, {1.2, 0.8, 0.144}),
      {.motion = pacing({{-3, -2, 5}, {-3, 8, 5}}, 1.8), .length_m = 2.2, .width_m = 1.1, .height_m = 2.1},
      BoxAt(22.5, 3, {55, 14, 0.2}, 8)};
  AddRacks(objects);
  const std::vector<Waypoint> round{{2.5, 0},     {43.6, 0},   {44.9, 0.55}, {45.45, 1.85}, {45.45, 3.55},
                                    {44.9, 4.85}, {43.6, 5.4}, {1.9, 5.4},   {0.6, 4.85},   {0.05, 3.55},
                                    {0.05, 1.85}, {0.6, 0.55}, {1.9, 0}};
  return {.objects = Walled(objects, {-5, -4}, {50, 10}, 8), .vehicle = {.motion = pacing(round, 1.5)}};
}

TEST(FalseStops, LapOfABusyWarehouseHasNoneAndEndsWhereItShould) {
  ZoneTrial trial = LowRobotIn(Warehouse(), 66);
  trial.options.snapshot_period = std::chrono::milliseconds(100);
  std::optional<PlanarPose> start;
  double error_m = NAN;
  const ZoneHistory history = trial.Run([&](const Snapshot& snapshot, const Truth& truth) {
    if (!start) start = truth.ego.pose;
    error_m = ((*start * snapshot.ego.pose).position_m - truth.ego.pose.position_m).norm();
  });
  EXPECT_TRUE(IsMostlyClear(history.After(2), 100));
  EXPECT_LE(error_m, 0.5);
}

}  // namespace
}  // namespace lookout
