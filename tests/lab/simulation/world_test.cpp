#include <gmock/gmock.h>

#include <cmath>

#include "test_bench.hpp"

namespace lookout {
namespace {

SceneObject AnyObject(Shape shape, Dice& dice) {
  const auto any_posture = [&] { return static_cast<Posture>(dice.Uniform(0, 4)); };
  SceneObject object{
      .shape = shape,
      .motion = {.x_m = dice.Uniform(6, 9), .y_m = dice.Uniform(-3, 3), .heading_rad = dice.Uniform(0, 6)},
      .variant = static_cast<std::uint32_t>(dice.Uniform(0, 50))};
  if (shape == Shape::kRack) object.length_m = 8;
  if (dice.Uniform() < 0.5F) object.motion.vy_mps = dice.Uniform(-2, 2);
  if (dice.Uniform() < 0.4F) return object;
  object.posture = any_posture();
  object.posture_changes = {{.posture = any_posture(), .duration_s = 2}};
  object.lift_changes = {{.lift_m = dice.Uniform(0, 3), .duration_s = 2}};
  if (shape == Shape::kDoor) object.swings = {{.angle_rad = 2, .duration_s = 2}};
  return object;
}

float NearestOpaqueM(const std::vector<Solid>& solids, const Ray& ray) {
  float nearest_m = 100;
  for (const Solid& solid : solids) {
    const RaySpan span = solid.Crossing(ray);
    if (span.is_empty() || span.enter <= 0 || solid.material.transparency + solid.material.free_path_m > 0)
      continue;
    nearest_m = std::min(nearest_m, span.enter);
  }
  return nearest_m;
}

TEST(World, TheSolidsOfEveryShapeLieInItsBoundsAndAreWhatRaysMeet) {
  constexpr int kShapes = static_cast<int>(Shape::kDoor) + 1;
  int met = 0;
  for (int seed = 0; seed < 8 * kShapes; ++seed) {
    Dice dice(seed, 0);
    TestBench bench({.objects = {AnyObject(static_cast<Shape>(seed % kShapes), dice)},
                     .ground = {.slope_y = 0.05F, .hills = {{.x_m = 12, .height_m = dice.Uniform(-1, 1)}}}});
    const double time_s = dice.Uniform(0.1F, 2);
    ASSERT_TRUE(bench.world.BoundsOf(0, time_s).contains(bench.ExtentOf(0, time_s))) << seed;
    std::vector<Solid> solids;
    bench.world.SolidsOf(0, time_s, solids);
    for (const Solid& solid : solids) {
      const Eigen::Vector3f from_m(0, 0, 1);
      const Shot shot = bench.Aim(from_m, solid.centre_m, time_s);
      const float expected_m = NearestOpaqueM(solids, {from_m, (solid.centre_m - from_m).normalized()});
      ASSERT_LT(shot.solid_m, expected_m + 2e-3F) << seed;
      met += shot.solid == 0 && shot.solid_m > expected_m - 2e-3F ? 1 : 0;
    }
  }
  EXPECT_GT(met, 1200);
}

TEST(World, CastersNoticeWhatIsAddedAndReplaced) {
  TestBench bench({});
  const auto ahead = [&](double time_s) { return bench.Aim({0, 0, 0.5F}, {1, 0, 0.5F}, time_s); };
  EXPECT_EQ(ahead(10).solid, kHitNothing);
  EXPECT_EQ(ahead(10).solid_m, 100);
  const ObjectId id = bench.world.Add({.motion = {.x_m = 5}});
  EXPECT_EQ(ahead(10).solid, id);
  EXPECT_NEAR(ahead(10).solid_m, 4.5, 1e-4);

  const float paint = bench.world.actors()[id].looks().reflectivity;
  bench.world.Replace(
      id, {.motion = {.path = {{8, 0}, {20, 0}}, .speed_mps = 1, .head_start_s = -10}, .vanish_s = 13});
  EXPECT_EQ(bench.world.actors()[id].looks().reflectivity, paint);
  EXPECT_NEAR(ahead(10).solid_m, 7.5, 1e-3);
  EXPECT_NEAR(ahead(12).solid_m, 9.5, 1e-3);
  EXPECT_EQ(ahead(14).solid, kHitNothing);
  EXPECT_TRUE(bench.ExtentOf(id, 14).isEmpty());
  EXPECT_TRUE(bench.world.BoundsOf(id, 14).isEmpty());
  EXPECT_EQ(ahead(12).solid, id) << "time may go back";

  bench.world.Replace(id, {.shape = Shape::kRack, .motion = {.x_m = 5, .y_m = 0.5}});
  EXPECT_NEAR(ahead(12).solid_m, 5 - 1.35, 1e-3);
  bench.world.Replace(id, {.shape = Shape::kRack, .motion = {.x_m = 5, .y_m = 9}});
  EXPECT_EQ(ahead(12).solid, kHitNothing);
}

TEST(World, EachPostureRestsOnTheGroundAndHasItsOwnBox) {
  struct Case {
    Posture posture;
    float length_m;
    float height_m;
  };
  for (const auto& [posture, length_m, height_m] :
       {Case{Posture::kStanding, 0.3F, 1.75F}, Case{Posture::kCrouching, 0.85F, 1.05F},
        Case{Posture::kCrawling, 1.35F, 0.75F}, Case{Posture::kLying, 1.75F, 0.3F}}) {
    const TestBench bench({.objects = {{.shape = Shape::kPerson, .posture = posture}}});
    const TrueObject truth = bench.world.ObjectsAt(0, {}, 0).at(0);
    EXPECT_NEAR(truth.box.length_m, length_m, 0.1);
    EXPECT_NEAR(truth.top_m, height_m, 0.06);
    EXPECT_NEAR(bench.ExtentOf(0, 0).min().z(), 0, 1e-3);
    EXPECT_NEAR(bench.ExtentOf(0, 0).max().z(), truth.top_m, 1e-3);
  }
}

TEST(World, NoLimbJumpsAsSomebodyFallsAndGetsUpEvenIfInterrupted) {
  const TestBench bench({.objects = {{.shape = Shape::kPerson,
                                      .variant = 3,
                                      .posture_changes = {{0.1, Posture::kLying, 0.7},
                                                          {1, Posture::kCrawling, 1},
                                                          {1.5, Posture::kStanding, 1}}}}});
  std::vector<Solid> before;
  std::vector<Solid> after;
  bench.world.SolidsOf(0, 0, before);
  for (int step = 1; step < 260; ++step, before.swap(after)) {
    bench.world.SolidsOf(0, step * 0.01, after);
    for (std::size_t i = 0; i < after.size(); ++i)
      ASSERT_LT((after[i].centre_m - before[i].centre_m).norm(), 0.08) << step;
  }
  EXPECT_LT(bench.ExtentOf(0, 0.8).max().z(), 0.35);
  EXPECT_NEAR(bench.ExtentOf(0, 2.5).max().z(), 1.75, 1e-3);
}

TEST(World, ADoorSwingsAboutItsRearEnd) {
  const TestBench bench(
      {.objects = {{.shape = Shape::kDoor, .length_m = 1, .swings = {{1, Radians(90.0), 2}}}}});
  EXPECT_TRUE(bench.ExtentOf(0, 1).max().isApprox(Eigen::Vector3f(0.5F, 0.02F, 2.05F), 1e-4F));
  EXPECT_TRUE(bench.ExtentOf(0, 3).max().isApprox(Eigen::Vector3f(-0.48F, 1, 2.05F), 1e-4F));
  EXPECT_NEAR(bench.world.ObjectsAt(2, {}, 0).at(0).box.heading_rad, Radians(45.0), 1e-4);
}

TEST(World, ALiftMovesABoomButOnlyTheForksOfAForklift) {
  TestBench bench(
      {.objects = {{.motion = {.x_m = -5}, .lift_m = 3, .lift_changes = {{1, 1, 2}}},
                   {.shape = Shape::kForklift, .motion = {.x_m = 5}, .lift_changes = {{1, 1.5F, 2}}}}});
  EXPECT_NEAR(bench.ExtentOf(0, 2).min().z(), 2, 1e-4);
  EXPECT_NEAR(bench.ExtentOf(1, 3).min().z(), 0, 1e-4);
  EXPECT_NEAR(bench.Aim({6.5F, 0.3F, 3}, {6.5F, 0.3F, 0}, 0).solid_m, 3 - 0.145, 1e-3);
  EXPECT_NEAR(bench.Aim({6.5F, 0.3F, 3}, {6.5F, 0.3F, 0}, 3).solid_m, 3 - 1.545, 1e-3);
}

TEST(World, WhatKeepsItsHeadingSlidesSideways) {
  const TestBench bench({.objects = {{.shape = Shape::kLyingCylinder,
                                      .motion = {.vy_mps = 1},
                                      .width_m = 0.1F,
                                      .keeps_heading = true}}});
  EXPECT_TRUE(bench.ExtentOf(0, 2).max().isApprox(Eigen::Vector3f(0.3F, 2.05F, 0.1F), 1e-4F));
}

TEST(World, BeamsPassOverAndUnderAChain) {
  TestBench bench({.objects = {{.shape = Shape::kChain, .length_m = 4, .height_m = 1}}});
  const auto across = [&](float z_m) { return bench.Aim({0.01F, -3, z_m}, {0.01F, 0, z_m}).solid; };
  EXPECT_EQ(across(0.79F), 0);
  EXPECT_EQ(across(0.76F), kHitNothing);
  EXPECT_EQ(across(0.82F), kHitNothing);
}

TEST(World, MeshAnswersSometimesAndGlassWhenFaced) {
  TestBench fence({.objects = {{.shape = Shape::kMeshFence}}});
  EXPECT_NEAR(fence.ShareHeard(0, {0, -3, 1}, {0, 0, 1}), 0.2, 0.04);
  TestBench window({.objects = {{.shape = Shape::kGlass}, Wall({-9, 2}, {9, 2})}});
  EXPECT_EQ(window.ShareHeard(0, {0, -3, 1}, {0, 0, 1}), 1);
  EXPECT_NEAR(window.ShareHeard(1, {2, -3, 1}, {0, 0, 1}), 0.99, 0.009);
}

TEST(World, ARetroreflectorBloomsOnlyIfAsked) {
  SceneObject plate{.motion = {.x_m = 5}, .length_m = 0.02F, .reflectivity = 2};
  EXPECT_EQ(TestBench({.objects = {plate}}).ShareHeard(0, {0, 0, 1}, {5, 0, 1.03F}), 0);
  plate.bloom_m = 0.05F;
  TestBench bench({.objects = {plate}});
  EXPECT_NEAR(bench.ShareHeard(0, {0, 0, 1}, {5, 0, 1.03F}), 0.7, 0.05);
  EXPECT_EQ(bench.Aim({0, 0, 1}, {5, 0, 1.03F}).solid, kHitNothing);
  EXPECT_EQ(bench.ShareHeard(0, {0, 0, 1}, {5, 0, 1.07F}), 0);
  EXPECT_NEAR(bench.Aim({0, 0, 0.5F}, {5, 0, 0.5F}).strongest.range_m, 4.99, 1e-4);
  EXPECT_NEAR(bench.ExtentOf(0, 0).max().z(), 1, 1e-4);
}

}  // namespace
}  // namespace lookout
