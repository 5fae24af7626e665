#include "lab/simulation/terrain_caster.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lookout {
namespace {

constexpr Material kBlades{.reflectivity = 0.35F, .free_path_m = 0.25F};

// By Surface. Water answers within 10 to 20 degrees of overhead, and polish from 10 to 20 degrees above
// grazing.
constexpr std::array<Material, 4> kSurfaceMaterials{
    {{.reflectivity = 0.12F},
     {.reflectivity = 0.25F},
     {.reflectivity = 0.05F, .silent_facing = 0.94F, .sure_facing = 0.985F},
     {.reflectivity = 0.12F, .silent_facing = 0.174F, .sure_facing = 0.342F}}};

constexpr float kTouchingM = 5e-4F;
constexpr float kShortestStretchM = 1e-3F;

// A hill or a patch, and how far it alone takes the ground down and up.
struct Landform {
  Envelope envelope;
  float down_m = 0;
  float up_m = 0;
};

std::vector<Landform> LandformsOf(const Ground& ground) {
  std::vector<Landform> forms;
  const auto add = [&](const Eigen::Vector2f& centre_m, float heading_rad, const Eigen::Vector2f& half_m,
                       float low_m, float high_m) {
    forms.push_back({.envelope = {.item = static_cast<std::uint32_t>(forms.size()),
                                  .centre_m = {centre_m.x(), centre_m.y(), 0},
                                  .forward = {std::cos(heading_rad), std::sin(heading_rad)},
                                  .half_size_m = {half_m.x(), half_m.y(), 0}},
                     .down_m = std::max(-low_m, 0.F),
                     .up_m = std::max(high_m, 0.F)});
  };
  for (const Hill& hill : ground.hills) {
    add({hill.x_m, hill.y_m}, 0, {hill.radius_m, hill.radius_m}, hill.height_m, hill.height_m);
  }
  for (const GroundPatch& patch : ground.patches) {
    add({patch.x_m, patch.y_m}, patch.heading_rad, {patch.length_m / 2, patch.width_m / 2},
        patch.height_m + std::min(patch.rise_m, 0.F),
        patch.height_m + std::max(patch.rise_m, 0.F) + patch.grass_height_m);
  }
  return forms;
}

}  // namespace

const Material& MaterialOf(Surface surface) { return kSurfaceMaterials[static_cast<std::size_t>(surface)]; }

struct TerrainCaster::Stretch {
  float from_m = 0;
  float to_m = 0;
  std::array<float, 5> clearance{};  // The polynomial's coefficients, from the constant up.
  float most_bend = 0;               // Its second derivative is never below minus this.
  float least_base_m = 0;  // Its clearance at the start, if the hills were everywhere as high as they get.
  float base_climb = 0;    // Of the clearance without the hills.
  const GroundPatch* patch = nullptr;

  [[nodiscard]] float ClearanceAt(float past_m) const {
    const auto& c = clearance;
    return c[0] + past_m * c[1] + past_m * past_m * (c[2] + past_m * c[3] + past_m * past_m * c[4]);
  }

  // Where the ray first comes down to `height_m` above the ground, or somewhere beyond the stretch. Each step
  // ends where the ground would be met if it bent up as sharply as it can, so no crest is skipped.
  [[nodiscard]] float Descent(float height_m) const {
    constexpr int kMostSteps = 64;
    const auto& c = clearance;
    // Most stretches pass well over the ground, or lie between the hills.
    if (least_base_m + std::min(base_climb, 0.F) * (to_m - from_m) > height_m) return to_m + 1;
    if (most_bend == 0) return from_m + (c[0] > height_m ? (height_m - c[0]) / c[1] : 0);
    float past_m = 0;
    for (int step = 0; step < kMostSteps && from_m + past_m <= to_m; ++step) {
      const float gap_m = ClearanceAt(past_m) - height_m;
      if (gap_m < kTouchingM) break;
      const float climb = c[1] + past_m * 2 * c[2] + past_m * past_m * (3 * c[3] + past_m * 4 * c[4]);
      past_m += 2 * gap_m / std::max(std::sqrt(climb * climb + 2 * most_bend * gap_m) - climb, 1e-9F);
    }
    return from_m + past_m;
  }

  // Where a blade stops the ray, or somewhere beyond the stretch.
  [[nodiscard]] float Blade(float grass_height_m, Dice& dice) const {
    float range_m = Descent(grass_height_m);
    if (range_m > to_m) return range_m;
    range_m -= kBlades.free_path_m * std::log(1 - dice.Uniform());
    return ClearanceAt(range_m - from_m) <= grass_height_m + kTouchingM ? range_m : to_m + 1;
  }
};

TerrainCaster::TerrainCaster(const Terrain& terrain)
    : terrain_(terrain), ground_(terrain.ground()), highest_m_(ground_.grass_height_m) {
  const Eigen::Vector2f slope(ground_.slope_x, ground_.slope_y);
  const std::vector<Landform> forms = LandformsOf(ground_);
  const auto radius_m = [&](const Envelope& envelope) {
    return envelope.item < ground_.hills.size() ? envelope.half_size_m.x() : envelope.half_size_m.norm();
  };
  for (const Landform& form : forms) {
    // Whatever overlaps it may add to it.
    float low_m = 0;
    float high_m = ground_.grass_height_m;
    for (const Landform& other : forms) {
      const float apart_m = (other.envelope.centre_m - form.envelope.centre_m).norm();
      if (apart_m > radius_m(form.envelope) + radius_m(other.envelope)) continue;
      low_m -= other.down_m;
      high_m += other.up_m;
    }
    lowest_m_ = std::min(lowest_m_, low_m);
    highest_m_ = std::max(highest_m_, high_m);
    Envelope& envelope = envelopes_.emplace_back(form.envelope);
    envelope.centre_m.z() = slope.dot(envelope.centre_m.head<2>()) + (low_m + high_m) / 2;
    envelope.half_size_m.z() = (high_m - low_m) / 2 + slope.norm() * radius_m(form.envelope);
  }
}

void TerrainCaster::Reindex(const Eigen::Vector3f& viewpoint_m, float leeway_m) {
  widened_ = envelopes_;
  for (Envelope& envelope : widened_) envelope.half_size_m.array() += leeway_m;
  index_.Build(viewpoint_m, widened_);
}

void TerrainCaster::GatherHill(const Ray& ray, const Hill& hill) {
  const Eigen::Vector2f offset_m = Eigen::Vector2f(hill.x_m, hill.y_m) - ray.origin.head<2>();
  const float outward2 = std::max(ray.direction.head<2>().squaredNorm(), 1e-12F);
  const float closest_m = offset_m.dot(ray.direction.head<2>()) / outward2;
  const float per_m2 = 1 / (hill.radius_m * hill.radius_m);
  const float peak = 1 - (offset_m - closest_m * ray.direction.head<2>()).squaredNorm() * per_m2;
  if (peak <= 0) return;
  const float narrowing = outward2 * per_m2;
  const float half_m = std::sqrt(peak / narrowing);
  if (closest_m + half_m <= 0) return;
  hills_.push_back({{closest_m - half_m, closest_m + half_m}, closest_m, peak, narrowing, hill.height_m});
}

void TerrainCaster::GatherPatch(const Ray& ray, std::uint32_t index) {
  const GroundPatch& patch = ground_.patches[index];
  const Eigen::Vector2f origin = terrain_.into_patch(index) * ray.origin.head<2>();
  const Eigen::Vector2f direction = terrain_.into_patch(index).linear() * ray.direction.head<2>();
  RaySpan span{.enter = 0};
  span.ClipToSlab(origin.x(), direction.x(), patch.length_m / 2);
  span.ClipToSlab(origin.y(), direction.y(), patch.width_m / 2);
  if (span.is_empty()) return;
  // Their order in the scene decides which shows.
  patches_.insert(
      std::ranges::upper_bound(patches_, index, {}, &OverPatch::index),
      {span, index, PatchLevelM(patch, origin.x()), patch.rise_m * direction.x() / patch.length_m, &patch});
}

void TerrainCaster::Gather(const Ray& ray, float reach_m) {
  hills_.clear();
  patches_.clear();
  const float outward = ray.direction.head<2>().norm() + 1e-9F;
  const float climb = ray.direction.z() / outward;
  for (const BearingIndex::Entry& entry : index_.Towards(ray.direction.head<2>())) {
    if (entry.distance_m > reach_m * outward) break;
    if (climb < entry.lowest_climb || climb > entry.highest_climb) continue;
    if (entry.item < ground_.hills.size()) {
      GatherHill(ray, ground_.hills[entry.item]);
    } else {
      GatherPatch(ray, entry.item - ground_.hills.size());
    }
  }
}

// Both end the stretch where the ground beneath it changes.
void TerrainCaster::LayPatches(Stretch& stretch) const {
  // Patches that abut must show no crack of rounding between them.
  const float inside_m = stretch.from_m + kShortestStretchM;
  OverPatch top;
  for (const OverPatch& over : patches_) {
    if (over.span.leave <= inside_m) continue;
    const bool is_ahead = over.span.enter > inside_m;
    stretch.to_m = std::min(stretch.to_m, is_ahead ? over.span.enter : over.span.leave);
    if (is_ahead) continue;
    const float gain = over.rise - top.rise;
    const float above_m = over.level_m - top.level_m + gain * inside_m;
    // A ramp may come up through what lies over it, or go down beneath it.
    if (above_m * gain < 0) stretch.to_m = std::min(stretch.to_m, inside_m - above_m / gain);
    if (IsSunken(*over.patch) || above_m >= 0) top = over;
  }
  stretch.patch = top.patch;
  stretch.clearance[0] -= top.level_m + top.rise * stretch.from_m;
  stretch.clearance[1] -= top.rise;
}

void TerrainCaster::LayHills(Stretch& stretch) const {
  stretch.least_base_m = stretch.clearance[0];
  stretch.base_climb = stretch.clearance[1];
  for (const OverHill& over : hills_) {
    if (over.span.leave <= stretch.from_m) continue;
    const bool is_ahead = over.span.enter > stretch.from_m;
    stretch.to_m = std::min(stretch.to_m, is_ahead ? over.span.enter : over.span.leave);
    if (is_ahead) continue;
    // The hill is its height times the square of a + b x + c x^2.
    const float past_m = stretch.from_m - over.closest_m;
    const float a = over.peak - over.narrowing * past_m * past_m;
    const float b = -2 * over.narrowing * past_m;
    const float c = -over.narrowing;
    const std::array square{a * a, 2 * a * b, b * b + 2 * a * c, 2 * b * c, c * c};
    for (std::size_t i = 0; i < square.size(); ++i) stretch.clearance[i] -= over.height_m * square[i];
    stretch.least_base_m -= std::max(over.height_m, 0.F) * (past_m > 0 ? a * a : over.peak * over.peak);
    stretch.most_bend += std::max(8 * over.height_m, -4 * over.height_m) * over.peak * over.narrowing;
  }
}

Eigen::Vector3f TerrainCaster::TopNormal(const Eigen::Vector2f& place_m, const GroundPatch* patch) const {
  Eigen::Vector2f gradient(ground_.slope_x, ground_.slope_y);
  if (!hills_.empty()) gradient += terrain_.HillsAt(place_m).gradient;
  if (patch != nullptr) {
    const Eigen::Isometry2f& inward = terrain_.into_patch(patch - ground_.patches.data());
    gradient += inward.linear().row(0).transpose() * (patch->rise_m / patch->length_m);
  }
  return {-gradient.x(), -gradient.y(), 1};
}

Eigen::Vector3f TerrainCaster::WallNormal(const Ray& ray, float range_m) const {
  const Eigen::Vector2f place_m = (ray.origin + ray.direction * range_m).head<2>();
  for (const OverPatch& over : patches_) {
    if (over.span.enter != range_m && over.span.leave != range_m) continue;
    const Eigen::Isometry2f& inward = terrain_.into_patch(over.index);
    const Eigen::Vector2f local = (inward * place_m).cwiseAbs();
    const int axis = over.patch->length_m / 2 - local.x() < over.patch->width_m / 2 - local.y() ? 0 : 1;
    return {inward(axis, 0), inward(axis, 1), 0};
  }
  return Eigen::Vector3f::UnitZ();
}

GroundHit TerrainCaster::Cast(const Ray& ray, float reach_m, Dice* dice) {
  const Eigen::Vector3f up(-ground_.slope_x, -ground_.slope_y, 1);
  const float height_m = up.dot(ray.origin);
  const float climb = up.dot(ray.direction);
  // By then it is below or above all relief.
  const float clear_m = std::max(((climb < 0 ? lowest_m_ : highest_m_) - height_m) / (climb + 1e-20F), 0.F);
  const float end_m = std::min(reach_m, clear_m + 1);
  Gather(ray, std::min(reach_m, clear_m));

  for (float from_m = 0; from_m < end_m;) {
    Stretch stretch{.from_m = from_m, .to_m = end_m, .clearance = {height_m + climb * from_m, climb}};
    LayPatches(stretch);
    LayHills(stretch);
    if (stretch.clearance[0] < -kTouchingM) {
      if (from_m == 0) break;
      return {from_m, &MaterialOf(Surface::kPaving), WallNormal(ray, from_m)};
    }
    const GroundPatch* patch = stretch.patch;
    const float range_m = stretch.Descent(0);
    const float grass_height_m = patch != nullptr ? patch->grass_height_m : ground_.grass_height_m;
    if (grass_height_m > 0 && dice != nullptr) {
      const float blade_m = stretch.Blade(grass_height_m, *dice);
      if (blade_m < std::min(range_m, stretch.to_m)) return {blade_m, &kBlades};
    }
    if (range_m <= stretch.to_m) {
      return {range_m, &MaterialOf(patch != nullptr ? patch->surface : ground_.surface),
              TopNormal((ray.origin + ray.direction * range_m).head<2>(), patch)};
    }
    from_m = stretch.to_m;
  }
  return {.range_m = reach_m};
}

}  // namespace lookout
