#include "lab/simulation/air_field.hpp"

#include <algorithm>
#include <cmath>

#include "lab/simulation/lattice_noise.hpp"

namespace lookout {
namespace {

constexpr float kDepthAtVisibility = 3;      // ln 20.
constexpr float kSnowExtinctionPerM = 0.2F;  // If every beam met a flake. Heavy snow leaves about 200 m.
constexpr float kRainExtinctionPerM = 0.1F;

constexpr float kCoarseEddyM = 1.5F;
constexpr float kFineEddyM = 0.4F;
constexpr float kOverreach = 1.5F;  // How far bulges stand out of a plume's nominal size.

float Grown(const Spell& spell, double time_s) {
  const double since_s = std::min(time_s - spell.appear_s, spell.vanish_s + spell.growth_s - time_s);
  return static_cast<float>(std::clamp(since_s / std::max(spell.growth_s, 1e-9), 0.0, 1.0));
}

Eigen::Vector3f EddyShift(const Eigen::Vector3d& velocity_mps, double time_s, float eddy_m) {
  return (velocity_mps * (-time_s / eddy_m))
      .unaryExpr([](double cells) { return std::fmod(cells, kNoisePeriod); })
      .cast<float>();
}

}  // namespace

bool IsClear(const Air& air) {
  return air.plumes.empty() && std::isinf(air.fog_visibility_m) && air.snow == 0 && air.rain == 0;
}

RaySpan Billow::Crossing(const Ray& ray) const {
  RaySpan span{.enter = 0};
  span.ClipToBall<Eigen::Vector3f>((ray.origin - centre_m).cwiseQuotient(radii_m),
                                   ray.direction.cwiseQuotient(radii_m));
  return span;
}

float Billow::BulgeAt(const Eigen::Vector3f& place_m) const {
  const Eigen::Vector3f offset_m = place_m - centre_m;
  return 0.6F * SmoothNoise(offset_m / kCoarseEddyM + coarse_shift) +
         0.4F * SmoothNoise(offset_m / kFineEddyM + fine_shift);
}

float Billow::ExtinctionAt(const Eigen::Vector3f& place_m) const {
  constexpr float kBulge = 1 - 1 / kOverreach;
  constexpr float kFringe = 0.25F;  // The share of the radius over which it thickens.
  const float inside = 1 - (place_m - centre_m).cwiseQuotient(radii_m).norm();
  if (inside <= 0) return 0;
  if (inside >= 2 * kBulge + kFringe) return core_extinction_per_m;
  return core_extinction_per_m * std::clamp((inside + kBulge * (BulgeAt(place_m) - 1)) / kFringe, 0.F, 1.F);
}

AirField::AirField(const Scene& scene, const World& world)
    : air_(scene.air), world_(world), seed_(scene.seed) {}

std::optional<Eigen::Vector2f> AirField::PlaceOf(const Plume& plume, double time_s) const {
  if (!plume.follows) {
    const auto age_s = static_cast<float>(time_s - std::max(plume.spell.appear_s, 0.0));
    return Eigen::Vector2f(plume.x_m + plume.vx_mps * age_s, plume.y_m + plume.vy_mps * age_s);
  }
  // It may yet be added.
  if (*plume.follows < 0 || *plume.follows >= std::ssize(world_.actors())) return std::nullopt;
  const Actor& leader = world_.actors()[*plume.follows];
  if (!leader.IsPresent(time_s)) return std::nullopt;
  return (leader.StateAt(time_s).pose.Transform() * Eigen::Vector2d(plume.x_m, plume.y_m)).cast<float>();
}

void AirField::PoseAt(double time_s) {
  const float grown = Grown(air_.spell, time_s);
  snow_ = grown * air_.snow;
  rain_ = grown * air_.rain;
  haze_per_m_ = grown * kDepthAtVisibility / air_.fog_visibility_m + kSnowExtinctionPerM * snow_ +
                kRainExtinctionPerM * rain_;

  billows_.clear();
  double eddy_time_s = time_s + static_cast<double>(seed_ % 9973);
  for (const Plume& plume : air_.plumes) {
    eddy_time_s += 17;  // No two are alike.
    const float share = Grown(plume.spell, time_s);
    if (share == 0) continue;
    const std::optional<Eigen::Vector2f> place_m = PlaceOf(plume, time_s);
    if (!place_m) continue;
    const float ground_m = world_.slope().dot(*place_m) + world_.terrain().HillsAt(*place_m).height_m;
    // It swells as it forms, and keeps its size as it thins.
    const float swell = time_s < plume.spell.vanish_s ? 0.4F + 0.6F * share : 1;
    const float height_m = swell * plume.height_m;
    const float radius_m = swell * plume.width_m / 2;
    billows_.push_back({.plume = plume,
                        .centre_m = {place_m->x(), place_m->y(), ground_m + 0.3F * height_m},
                        .radii_m = kOverreach * Eigen::Vector3f(radius_m, radius_m, 0.7F * height_m),
                        .core_extinction_per_m = share * kDepthAtVisibility / plume.visibility_m,
                        .coarse_shift = EddyShift({0.53, 0.71, 1.3}, eddy_time_s, kCoarseEddyM),
                        .fine_shift = EddyShift({-0.9, -1.1, 1.7}, eddy_time_s, kFineEddyM)});
  }
}

}  // namespace lookout
