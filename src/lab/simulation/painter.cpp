#include "lab/simulation/painter.hpp"

#include <algorithm>
#include <cmath>

#include "lab/simulation/dice.hpp"
#include "lab/simulation/lattice_noise.hpp"

namespace lookout {
namespace {

constexpr std::uint64_t kPaintStream = std::uint64_t{1} << 61;

// Detail fades as it shrinks towards one pixel, as it does behind a lens.
float Resolved(float features_per_pixel) { return std::clamp(1.5F - 1.5F * features_per_pixel, 0.F, 1.F); }

}  // namespace

Painter::Painter(const Scene& scene, float pixel_rad) : pixel_rad_(pixel_rad) {
  Dice dice(scene.seed, kPaintStream);
  sun_ = Eigen::Vector3f{dice.Uniform(-1, 1), dice.Uniform(-1, 1), dice.Uniform(0.3F, 1)}.normalized();
  sunshine_ = dice.Uniform(0.2F, 0.6F);
  sky_ = dice.Uniform(0.6F, 1);
  clouds_ = std::max(0.F, dice.Uniform(-0.1F, 0.2F));
  const auto any_finish = [&](float panel_m) {
    const float per_m = 1 / (panel_m * std::exp(dice.Uniform(-1, 1)));
    return Finish{.tone = dice.Uniform(0.7F, 1.35F),
                  .grain = dice.Uniform(0.08F, 0.38F),
                  .panels = dice.Uniform(0.05F, 0.45F),
                  .panels_per_m = {per_m, per_m, per_m * dice.Uniform(0.7F, 2)},
                  .shift = {dice.Uniform(0, 32), dice.Uniform(0, 32), dice.Uniform(0, 32)}};
  };
  finishes_.push_back(any_finish(1.2F));
  finishes_.back().tone *= 1.3F;  // Paving is darker to the laser than to the eye.
  finishes_.back().panels /= 2;
  for (const SceneObject& object : scene.objects) {
    Finish& finish = finishes_.emplace_back(any_finish(object.shape == Shape::kPerson ? 0.3F : 0.9F));
    if (object.is_blank) finish.grain = finish.panels = 0;
  }
}

float Painter::Sky(const Eigen::Vector3f& direction) const {
  const Eigen::Vector3f overhead = direction * (2 / (std::abs(direction.z()) + 0.25F));
  return sky_ * (1 - 0.25F * direction.z()) + clouds_ * SmoothNoise(overhead);
}

float Painter::Brightness(const Sighted& sight) const {
  if (sight.hit == kHitNothing) return Sky(sight.ray.direction);
  const Finish& finish = finishes_[sight.hit - kHitGround];
  const float pixel_m = sight.range_m * pixel_rad_ / std::sqrt(std::max(sight.facing, 0.02F));
  const float albedo = finish.tone * std::sqrt(std::min(sight.material.reflectivity, 1.F));
  const float light = 1 - sunshine_ + sunshine_ * std::max(0.F, sight.normal.dot(sun_));
  const bool is_foliage = sight.material.free_path_m > 0;

  float texture = 0;
  const float grain = is_foliage ? 0.5F : finish.grain;
  for (const float per_m : {0.7F, 3.1F, 11.3F, 41.F}) {
    const float resolved = Resolved(per_m * pixel_m);
    if (resolved * grain == 0) break;
    texture += grain * resolved * SmoothNoise(sight.place_m * per_m + finish.shift);
  }
  const Eigen::Vector3f panel = sight.place_m.cwiseProduct(finish.panels_per_m) + finish.shift;
  const float panels_per_pixel = finish.panels_per_m.x() * pixel_m;
  texture += finish.panels * (Resolved(panels_per_pixel) * CellNoise(panel) +
                              Resolved(4 * panels_per_pixel) * CellNoise(4 * panel) / 2);
  return albedo * light * std::max(0.1F, 1 + texture);
}

}  // namespace lookout
