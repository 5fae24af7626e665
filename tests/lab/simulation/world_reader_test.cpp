#include <gmock/gmock.h>

#include "core/base/input_error.hpp"
#include "lab/simulation/scene_file.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

Scene WorldFrom(std::string_view yaml) { return LoadScene(ScratchFolder().Write("world.yaml", yaml)); }

TEST(WorldReader, ReadsTerrainMovingPartsAndWetWeather) {
  const Scene scene = WorldFrom(R"(
ground:
  surface: grass
  grass_height_m: 0.25
  hills: [{x_m: 9, radius_m: 4, height_m: -0.5}]
  patches: [{height_m: -2, surface: water}]
objects:
  - {shape: person, posture: crouching, posture_changes: [{time_s: 2, posture: lying, duration_s: 3}]}
  - {shape: door, swings: [{time_s: 1, angle_deg: -90}]}
  - {shape: forklift, fork_height_m: 0.5, lift_changes: [{time_s: 4, lift_m: 2}]}
  - {shape: rack, variant: 7, path: [[0, 0], [0, 5]], keeps_heading: true, heading_deg: 180}
  - {shape: sign, bloom_m: 0.125}
air: {rain: 0.5, plumes: [{of: spray, follows: 2, x_m: -3}]}
)");
  EXPECT_EQ(scene.ground.surface, Surface::kGrass);
  EXPECT_EQ(scene.ground.grass_height_m, 0.25);
  EXPECT_THAT(scene.ground.hills.at(0), testing::FieldsAre(9, 0, 4, -0.5));
  EXPECT_EQ(scene.ground.patches.at(0).height_m, -2);
  EXPECT_EQ(scene.ground.patches.at(0).surface, Surface::kWater);
  ASSERT_EQ(scene.objects.size(), 5);
  EXPECT_EQ(scene.objects[0].posture, Posture::kCrouching);
  EXPECT_THAT(scene.objects[0].posture_changes.at(0), testing::FieldsAre(2, Posture::kLying, 3));
  EXPECT_DOUBLE_EQ(scene.objects[1].swings.at(0).angle_rad, Radians(-90.0));
  EXPECT_EQ(scene.objects[2].fork_height_m, 0.5);
  EXPECT_THAT(scene.objects[2].lift_changes.at(0), testing::FieldsAre(4, 2, 1));
  EXPECT_EQ(scene.objects[3].variant, 7);
  EXPECT_TRUE(scene.objects[3].keeps_heading);
  EXPECT_DOUBLE_EQ(scene.objects[3].motion.heading_rad, Radians(180.0));
  EXPECT_EQ(scene.objects[4].bloom_m, 0.125);
  EXPECT_EQ(scene.air.rain, 0.5);
  EXPECT_EQ(scene.air.plumes.at(0).particles, Particles::kSpray);
  EXPECT_EQ(scene.air.plumes.at(0).follows, 2);
}

TEST(WorldReader, KeysWithoutEffectAndValuesOutOfRangeAreNamed) {
  for (const auto& mistake : std::initializer_list<std::pair<const char*, const char*>>{
           {"ground: {surface: ice}", "polished"},
           {"ground: {patches: [{grass_height_m: 0.1}]}", "needs surface: grass"},
           {"ground: {hills: [{radius_m: 0}]}", "radius_m"},
           {"objects: [{shape: car, posture: lying}]", "only for a person"},
           {"objects: [{shape: box, swings: []}]", "only for a door"},
           {"objects: [{shape: box, fork_height_m: 1}]", "only for a forklift"},
           {"objects: [{shape: box, variant: 1}]", "no effect"},
           {"objects: [{shape: box, bloom_m: 0.1}]", "needs a retroreflector"},
           {"objects: [{shape: box, path: [[0, 0], [1, 1]], heading_deg: 9}]", "together with a path"},
           {"objects: [{shape: cylinder, length_m: 1}]", "diameter"},
           {"objects: [{shape: rack, height_m: 500}]", "height_m"},
           {"objects: [{shape: door, swings: [{time_s: 1}]}]", "angle_deg"},
           {"objects: [{shape: box, lift_changes: [{time_s: 2, lift_m: 1}, {time_s: 1, lift_m: 0}]}]",
            "later"},
           {"air: {plumes: [{follows: 0}]}", "needs an object"},
           {"{objects: [{shape: car}], air: {plumes: [{follows: 1}]}}", "follows"},
           {"{objects: [{shape: car}], air: {plumes: [{follows: 0, vx_mps: 1}]}}",
            "together with follows"}}) {
    EXPECT_THAT([&] { WorldFrom(mistake.first); },
                testing::ThrowsMessage<InputError>(
                    testing::AllOf(testing::HasSubstr("world.yaml:1"), testing::HasSubstr(mistake.second))));
  }
}

}  // namespace
}  // namespace lookout
