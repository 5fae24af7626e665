#include "lab/training/smoke_scene.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "lab/simulation/trajectory.hpp"
#include "lab/training/random_scene.hpp"
#include "lab/training/scene_dice.hpp"

namespace lookout {
namespace {

constexpr std::uint64_t kSmokeStream = kArtefactStream - 1;

// Seen from above, at that time.
bool Covers(const SceneObject& object, const Eigen::Vector2d& place_m, double margin_m, double time_s) {
  const Eigen::Vector2d local_m = Trajectory(object.motion).At(time_s).pose.Transform().inverse() * place_m;
  return std::abs(local_m.x()) < object.length_m / 2 + margin_m &&
         std::abs(local_m.y()) < object.width_m / 2 + margin_m;
}

bool IsCeiling(const SceneObject& object) {
  return object.shape == Shape::kBox && object.lift_m > 2 && Covers(object, {0, 0}, 0, 0);
}

// Nothing avoids anything, so what the robot would meet is taken out.
void ClearTheWay(Scene& scene) {
  const Trajectory robot(scene.vehicle.motion);
  std::erase_if(scene.objects, [&](const SceneObject& object) {
    if (IsCeiling(object)) return false;
    for (int tenths = 0; tenths <= 10 * kSmokeSceneS; ++tenths) {
      const double time_s = tenths / 10.0;
      if (Covers(object, robot.At(time_s).pose.position_m, 0.7, time_s)) return true;
    }
    return false;
  });
}

// Somewhere in view of the robot once it has grown, or around the robot.
Plume RandomPlume(SceneDice& dice, const Scene& scene, const Spell& spell, float farthest_m) {
  const PlanarPose robot = Trajectory(scene.vehicle.motion).At(spell.appear_s + spell.growth_s).pose;
  const float ahead_m = dice.Uniform(1.5F, farthest_m);
  const Eigen::Vector2d place_m =
      robot.Transform() * Eigen::Vector2d(ahead_m, ahead_m * dice.Uniform(-0.4F, 0.4F));
  const bool is_dust = dice.Chance(0.2F);
  const bool is_sooty = !is_dust && dice.Chance(0.3F);
  return {.particles = is_dust ? Particles::kDust : Particles::kSmoke,
          .x_m = static_cast<float>(place_m.x()),
          .y_m = static_cast<float>(place_m.y()),
          .vx_mps = dice.Uniform(-0.4F, 0.2F),
          .vy_mps = dice.Uniform(-0.25F, 0.25F),
          .width_m = dice.Uniform(3, 9),
          .height_m = dice.Uniform(2.5F, 6),
          .visibility_m = dice.Scale(1, 6),
          .laser_share = !is_dust && dice.Chance(0.25F) ? dice.Scale(0.01F, 0.2F) : 1,
          .shade = is_sooty ? dice.Uniform(0.1F, 0.35F) : dice.Uniform(0.45F, 0.9F),
          .spell = spell};
}

Air RandomAir(SceneDice& dice, const Scene& scene, bool is_indoors) {
  const Spell spell{.appear_s = dice.Uniform(3, 6), .growth_s = dice.Uniform(1, 3)};
  const float choice = dice.Uniform();
  if (choice < 0.4F) return {};
  if (choice < 0.84F || is_indoors) return {.plumes = {RandomPlume(dice, scene, spell, is_indoors ? 4 : 10)}};
  if (choice < 0.93F) return {.fog_visibility_m = dice.Scale(8, 50), .spell = spell};
  return {.snow = dice.Uniform(0.04F, 0.12F), .spell = spell};
}

SceneCamera RandomCamera(SceneDice& dice, float lidar_height_m) {
  SceneCamera camera{
      .intrinsics = Intrinsics::Ideal(320, 240, Radians(dice.Uniform(55, 95))),
      .mount = {.position_m = {0.1F, 0, lidar_height_m - 0.1F}, .pitch_rad = Radians(dice.Uniform(-3, 8))},
      .noise = dice.Scale(0.5F, 3)};
  if (dice.Chance(0.5F)) {
    const double appear_s = dice.Uniform(-2, 9);
    camera.nuisances.push_back(
        {.type = static_cast<Nuisance::Type>(dice.Count(0, static_cast<int>(Nuisance::Type::kUnderexposure))),
         .strength = dice.Uniform(0.4F, 1),
         .appear_s = appear_s,
         .vanish_s = appear_s + dice.Uniform(3, 12)});
  }
  return camera;
}

}  // namespace

Scene RandomSmokeScene(std::uint64_t seed) {
  SceneDice dice(seed, kSmokeStream);
  Scene scene = RandomScene(seed).scene;
  const bool is_indoors = std::ranges::any_of(scene.objects, IsCeiling);
  const float height_m = std::clamp(scene.sensor.mount.position_m.z(), 0.6F, 2.2F);
  scene.sensor = {.mount = {.position_m = {0, 0, height_m}}};
  if (dice.Chance(0.5F)) {
    // The smallest hall ends 4 m ahead.
    scene.vehicle = {.motion = {.vx_mps = is_indoors ? 0.2 : dice.Uniform(0.4F, 1.5F),
                                .yaw_rate_radps = dice.Uniform(-0.04F, 0.04F)},
                     .pitch_amplitude_rad = Radians(dice.Uniform(0, 0.7F))};
  }
  ClearTheWay(scene);
  for (SceneObject& object : scene.objects) {
    object.is_blank = object.shape == Shape::kBox && dice.Chance(is_indoors ? 0.4F : 0.2F);
  }
  scene.camera = RandomCamera(dice, height_m);
  scene.air = RandomAir(dice, scene, is_indoors);
  return scene;
}

}  // namespace lookout
