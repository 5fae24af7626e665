#include "lab/simulation/scene_file.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/base/input_error.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

Scene SceneFrom(std::string_view yaml) { return LoadScene(ScratchFolder().Write("scene.yaml", yaml)); }

bool Overlap(const OrientedBox& a, const OrientedBox& b) {
  const auto is_apart_along = [&](float axis_rad) {
    const auto half = [&](const OrientedBox& box) {
      const float angle_rad = box.heading_rad - axis_rad;
      return (box.length_m * std::abs(std::cos(angle_rad)) + box.width_m * std::abs(std::sin(angle_rad))) / 2;
    };
    const Eigen::Vector2f axis(std::cos(axis_rad), std::sin(axis_rad));
    return std::abs(axis.dot(a.centre_m - b.centre_m)) > half(a) + half(b);
  };
  return !is_apart_along(a.heading_rad) && !is_apart_along(a.heading_rad + Radians(90.F)) &&
         !is_apart_along(b.heading_rad) && !is_apart_along(b.heading_rad + Radians(90.F));
}

TEST(SceneFile, ReadsEachPartOfAScene) {
  const Scene scene = SceneFrom(R"(
seed: 7
sensor: {model: hdl-32e, mount: {pitch_deg: 10}, turn_rate_hz: 20}
vehicle: {vx_mps: 2, pitch_amplitude_deg: 3}
ground: {slope_y: 0.1, patches: [{rise_m: 0.5}]}
objects:
  - {shape: lying_person, x_m: 3, heading_deg: 90, vanish_s: 4}
  - {shape: cyclist, path: [[0, 1], [2, 3, 4]], loop: true}
  - {shape: wall, from: [1, 0], to: [1, 6], height_m: 2}
)");
  EXPECT_EQ(scene.seed, 7);
  EXPECT_EQ(scene.sensor.model, "hdl-32e");
  EXPECT_EQ(scene.sensor.mount.position_m.z(), 1);
  EXPECT_FLOAT_EQ(scene.sensor.mount.pitch_rad, Radians(10.F));
  EXPECT_EQ(scene.vehicle.motion.vx_mps, 2);
  EXPECT_EQ(scene.ground.patches.at(0).rise_m, 0.5);
  ASSERT_EQ(scene.objects.size(), 3);
  EXPECT_EQ(scene.objects[0].shape, Shape::kLyingPerson);
  EXPECT_EQ(scene.objects[0].vanish_s, 4);
  EXPECT_EQ(scene.objects[1].motion.path.at(1).wait_s, 4);
  EXPECT_EQ(scene.objects[2].length_m, 6);
  EXPECT_EQ(scene.objects[2].height_m, 2);
}

TEST(SceneFile, ReadsAirAndACamera) {
  const Scene scene = SceneFrom(R"(
air: {fog_visibility_m: 30, snow: 0.08, appear_s: 2, plumes: [{of: dust, x_m: 5, vy_mps: 1, vanish_s: 9}]}
camera: {width_px: 200, view_deg: 90, nuisances: [{type: blur, strength: 0.5, appear_s: 1}]}
)");
  EXPECT_EQ(scene.air.fog_visibility_m, 30);
  EXPECT_EQ(scene.air.spell.appear_s, 2);
  EXPECT_EQ(scene.air.plumes.at(0).particles, Particles::kDust);
  EXPECT_EQ(scene.air.plumes.at(0).spell.vanish_s, 9);
  const SceneCamera camera = scene.camera.value_or(SceneCamera{});
  EXPECT_FLOAT_EQ(camera.intrinsics.focal_px.x(), 100);
  EXPECT_EQ(camera.nuisances.at(0).type, Nuisance::Type::kBlur);
  EXPECT_FALSE(SceneFrom("objects: []").camera);
  EXPECT_TRUE(SceneFrom("camera: {}").camera);
}

TEST(SceneFile, MistakesAreNamed) {
  for (const auto& mistake : std::initializer_list<std::pair<const char*, const char*>>{
           {"objects: [{shape: persn}]", "person"},
           {"objects: [{shape: car, hight_m: 1}]", "height_m"},
           {"objects: [{x_m: 1}]", "shape"},
           {"objects: [{shape: car, width_m: 0}]", "width_m"},
           {"objects: [{shape: car, speed_mps: 3}]", "needs a path"},
           {"objects: [{shape: car, x_m: 1, path: [[0, 0], [1, 1]]}]", "together with a path"},
           {"objects: [{shape: car, vx_mps: 1, heading_deg: 90}]", "together with a velocity"},
           {"objects: [{shape: car, appear_s: 2, vanish_s: 1}]", "vanish_s"},
           {"objects: [{shape: wall, from: [1, 1], to: [1, 1]}]", "where the wall begins"},
           {"sensor: {mount: {z_m: 0}}", "above the ground"},
           {"air: {plumes: [{of: steam}]}", "smoke"},
           {"air: {plumes: [{visibility_m: 0}]}", "visibility_m"},
           {"air: {plumes: [{growth_s: 1}]}", "needs appear_s"},
           {"air: {plumes: [{}], appear_s: 1}", "needs fog or snow"},
           {"camera: {width_px: 100000}", "width_px"},
           {"camera: {mount: {z_m: -1}}", "above the ground"},
           {"camera: {nuisances: [{type: rain}]}", "glare"},
           {"sensor: {model: vlp16}", "vlp-16"}}) {
    EXPECT_THAT([&] { SceneFrom(mistake.first); },
                testing::ThrowsMessage<InputError>(
                    testing::AllOf(testing::HasSubstr("scene.yaml:1"), testing::HasSubstr(mistake.second))));
  }
}

TEST(SceneFile, EmptyFileIsNotTakenForBareGround) {
  EXPECT_THROW(SceneFrom(""), InputError);
  EXPECT_THAT(SceneFrom("objects: []").objects, testing::IsEmpty());
}

TEST(BuiltInScene, NobodyWalksThroughAnythingOrLeaves) {
  const SimulatedLidar lidar(BuiltInScene());
  for (int step = 0; step < 1500; ++step) {
    const Truth truth = lidar.TruthAt(Instant{FromSeconds(step * 57.73)});  // All through a day.
    for (const TrueObject& mover : truth.objects) {
      if (mover.velocity_mps.isZero()) continue;
      ASSERT_THAT(mover.box.centre_m.norm(), testing::AllOf(testing::Gt(2), testing::Lt(25)));
      OrientedBox room = mover.box;
      room.length_m += 0.8F;
      room.width_m += 0.4F;
      for (const TrueObject& other : truth.objects) {
        ASSERT_TRUE(other.id == mover.id || !Overlap(room, other.box)) << mover.id << " meets " << other.id;
      }
    }
  }
}

}  // namespace
}  // namespace lookout
