#include <gmock/gmock.h>

#include <cmath>

#include "test_bench.hpp"

namespace lookout {
namespace {

Ground RoughGround(Dice& dice) {
  Ground ground{.slope_x = dice.Uniform(-0.05F, 0.05F), .slope_y = dice.Uniform(-0.05F, 0.05F)};
  for (int i = 0; i < 5; ++i) {
    ground.hills.push_back(
        {dice.Uniform(-15, 15), dice.Uniform(-15, 15), dice.Uniform(2, 12), dice.Uniform(-1, 2)});
    ground.patches.push_back({dice.Uniform(-8, 8), dice.Uniform(-8, 8), dice.Uniform(0, 6),
                              dice.Uniform(1, 9), dice.Uniform(1, 9), dice.Uniform(-1, 0.5F),
                              dice.Uniform(-1, 1)});
  }
  return ground;
}

TEST(Terrain, SlopeHillsAndPatchesAddUp) {
  const World world(
      {.ground = {
           .slope_x = 0.1F,
           .patches = {{.x_m = 12, .height_m = 0.2F, .surface = Surface::kGrass, .grass_height_m = 0.3F}},
           .surface = Surface::kPolished,
           .hills = {{.x_m = 10, .radius_m = 4, .height_m = 2}}}});
  EXPECT_FLOAT_EQ(world.GroundAt({5, 0}).height_m, 0.5F);
  EXPECT_FLOAT_EQ(world.GroundAt({10, 0}).height_m, 3);
  EXPECT_FLOAT_EQ(world.ReliefAt({10, 0}), 2);
  EXPECT_FLOAT_EQ(world.GroundAt({12, 0}).height_m, 1.2F + 1.125F + 0.2F);
  EXPECT_EQ(world.GroundAt({12, 0}).surface, Surface::kGrass);
  EXPECT_EQ(world.GroundAt({10, 0}).surface, Surface::kPolished);
}

TEST(Terrain, RaysEndWhereTheyFirstMeetWhatAWheelWouldStandOn) {
  for (int seed = 0; seed < 10; ++seed) {
    Dice dice(seed, 0);
    TestBench bench({.ground = RoughGround(dice)});
    const Eigen::Vector3f from_m(0, 0, bench.world.GroundAt({0, 0}).height_m + 1);
    for (int shot = 0; shot < 60; ++shot) {
      const Eigen::Vector3f way =
          Eigen::Vector3f{dice.Normal(), dice.Normal(), dice.Uniform(-0.4F, 0.1F)}.normalized();
      const auto clearance_m = [&](float range_m) {
        const Eigen::Vector3f place_m = from_m + way * range_m;
        return place_m.z() - bench.world.GroundAt(place_m.head<2>()).height_m;
      };
      const Shot end = bench.Aim(from_m, from_m + way);
      for (int i = 1; i <= 30; ++i) ASSERT_GT(clearance_m((end.solid_m - 0.003F) * i / 30), -0.002F) << seed;
      ASSERT_TRUE(end.solid == kHitNothing || clearance_m(end.solid_m + 1e-4F) < 0.002F) << seed;
    }
  }
}

TEST(Terrain, RaysGoIntoAPitAndMeetItsFloorAndFarWall) {
  TestBench bench({.ground = {.patches = {{.x_m = 3, .length_m = 4, .width_m = 2, .height_m = -1}}}});
  EXPECT_NEAR(bench.Aim({0, 0, 1}, {2, 0, 0}).strongest.range_m, std::hypot(4, 2), 1e-3);
  EXPECT_NEAR(bench.Aim({0, 0, 1}, {4, 0, 0}).strongest.range_m, std::hypot(5, 1.25), 1e-3);
  EXPECT_NEAR(bench.Aim({0, 0, 1}, {6, 0, 0}).strongest.range_m, std::hypot(6, 1), 1e-3);
}

TEST(Terrain, SunkenPatchesThatAbutHaveNoWallBetweenThem) {
  TestBench bench(
      {.ground = {.patches = {{.x_m = 0.3F, .length_m = 6.2F, .width_m = 50, .height_m = -2},
                              {.x_m = 8.45F, .length_m = 10.1F, .width_m = 50, .height_m = -2}}}});
  for (int i = -50; i <= 50; ++i) {
    const Eigen::Vector3f way(8, 0.1F * i, -1);
    ASSERT_NEAR(bench.Aim({0, 0, -1}, way - Eigen::Vector3f::UnitZ()).solid_m, way.norm(), 1e-2);
  }
}

TEST(Terrain, WaterAnswersOnlyFromOverheadAndPolishNotWhenGrazed) {
  TestBench quay(
      {.ground = {.patches = {{.length_m = 20, .width_m = 20, .height_m = -1, .surface = Surface::kWater}}}});
  EXPECT_EQ(quay.ShareHeard(kHitGround, {0, 0, 1}, {0.1F, 0, -1}), 1);
  EXPECT_EQ(quay.ShareHeard(kHitGround, {0, 0, 1}, {2, 0, -1}), 0);
  const Shot unheard = quay.Aim({0, 0, 1}, {2, 0, -1});
  EXPECT_EQ(unheard.solid, kHitGround);
  EXPECT_NEAR(unheard.solid_m, std::sqrt(8), 1e-3);

  TestBench hall({.ground = {.surface = Surface::kPolished}});
  EXPECT_EQ(hall.ShareHeard(kHitGround, {0, 0, 1}, {2, 0, 0}), 1);
  EXPECT_EQ(hall.ShareHeard(kHitGround, {0, 0, 1}, {7, 0, 0}), 0);
}

TEST(Terrain, GrassGivesRaggedReturnsWithinItsHeight) {
  TestBench bench({.ground = {.surface = Surface::kGrass, .grass_height_m = 0.15F}});
  const Eigen::Vector3f way = Eigen::Vector3f(4, 0, -1).normalized();
  Eigen::ArrayXf heights_m(500);
  for (float& height_m : heights_m)
    height_m = 1 + way.z() * bench.Aim({0, 0, 1}, {4, 0, 0}).strongest.range_m;
  EXPECT_NEAR(heights_m.minCoeff(), 0, 1e-3);
  EXPECT_NEAR(heights_m.maxCoeff(), 0.15, 3e-3);
  EXPECT_NEAR(heights_m.mean(), 0.095, 0.01);
  EXPECT_EQ(bench.world.GroundAt({4, 0}).height_m, 0);
}

TEST(Terrain, SomebodyWhoLiesOnAHillsideIsNotBuried) {
  const TestBench bench({.objects = {{.shape = Shape::kLyingPerson, .motion = {.x_m = 5}}},
                         .ground = {.hills = {{.radius_m = 10, .height_m = 2}}}});
  std::vector<Solid> solids;
  bench.world.SolidsOf(0, 0, solids);
  ASSERT_FALSE(solids.empty());
  for (const Solid& solid : solids) {
    EXPECT_NEAR(solid.centre_m.z() - bench.world.GroundAt(solid.centre_m.head<2>()).height_m, 0.16, 0.05);
  }
}

}  // namespace
}  // namespace lookout
