#include "lab/simulation/ray_caster.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "lab/simulation/lattice_noise.hpp"

namespace lookout {
namespace {

// For this long after it was posed, a body only slides on at its velocity.
constexpr double kBodyPoseLifeS = 2e-3;

// The index holds for this long, and for a sensor this far from where it was made.
constexpr double kIndexLifeS = 0.1;
constexpr float kIndexLeewayM = 0.1F;

constexpr float kRoundingM = 1e-3F;

constexpr float kLeavesPerM = 7;

bool IsPlaneWithSlabs(const Ground& ground) {
  return ground.hills.empty() && ground.grass_height_m == 0 &&
         std::ranges::all_of(ground.patches,
                             [](const GroundPatch& patch) {
                               return !IsSunken(patch) && patch.surface == Surface::kPaving &&
                                      patch.grass_height_m == 0;
                             }) &&
         (ground.patches.empty() || ground.surface == Surface::kPaving);
}

// The cosine of the angle of incidence.
float FacingOf(const Eigen::Vector3f& normal, const Ray& ray) {
  return std::abs(normal.dot(ray.direction)) / normal.norm();
}

}  // namespace

RayCaster::RayCaster(const World& world, const Scene& scene, const Sensor& sensor, std::uint64_t noise_stream)
    : world_(world),
      sensor_(sensor),
      dice_(scene.seed, noise_stream + 1),
      ground_normal_(Eigen::Vector3f(-scene.ground.slope_x, -scene.ground.slope_y, 1).normalized()),
      blocks_(world) {
  if (!IsClear(scene.air)) weather_.emplace(scene, world, sensor.max_range_m, noise_stream);
  if (!IsPlaneWithSlabs(scene.ground)) {
    terrain_.emplace(world.terrain());
    lowest_relief_m_ = terrain_->lowest_m();
    highest_relief_m_ = terrain_->highest_m();
    return;
  }
  ground_ = {.material = &MaterialOf(scene.ground.surface), .normal = ground_normal_};
  for (const GroundPatch& patch : scene.ground.patches) {
    Target& target = slabs_.emplace_back();
    target.stance = world_.StanceOf(patch);
    BuildBody(patch, MaterialOf(patch.surface), target.body);
    highest_relief_m_ = std::max(highest_relief_m_, target.body.bounds_m.max().z());
  }
}

void RayCaster::TakeEdits() {
  objects_.resize(world_.actors().size());
  for (; edits_taken_ < world_.edits().size(); ++edits_taken_) {
    const ObjectId id = world_.edits()[edits_taken_];
    const Actor& actor = world_.actors()[id];
    blocks_.Update(id);
    Target& target = objects_[id];
    target.id = id;
    target.is_still = actor.is_still();
    if (!BlockCaster::Takes(actor)) target.body = actor.rigid_body();
    Pose(target, 0);
  }
}

void RayCaster::Pose(Target& target, double time_s) const {
  const Actor& actor = world_.actors()[target.id];
  const MotionState state = actor.StateAt(time_s);
  target.stance = world_.StanceOf(actor, state, time_s);
  if (!actor.is_rigid()) BuildBody(actor.looks(), actor.ArticulationAt(state, time_s), target.body);
  target.posed_s = time_s;
}

Envelope RayCaster::EnvelopeOf(const Target& target, std::uint32_t item, double time_s) const {
  Envelope envelope{.item = item,
                    .centre_m = target.stance.position_m,
                    .forward = target.stance.forward,
                    .half_size_m = {}};
  if (target.is_still) {
    const Eigen::AlignedBox3f& bounds = target.body.bounds_m;
    const Eigen::Vector2f half = bounds.min().cwiseAbs().cwiseMax(bounds.max().cwiseAbs()).head<2>();
    envelope.centre_m.z() += bounds.center().z();
    envelope.half_size_m << half, bounds.sizes().z() / 2 + target.stance.slope.cwiseAbs().dot(half);
  } else {
    // Whichever way it turns and whatever it climbs while the index holds.
    const auto [place_m, radius_m, lift_m, height_m] =
        world_.actors()[target.id].SweepDuring(time_s, kIndexLifeS);
    const float half_height_m = (height_m + highest_relief_m_ - lowest_relief_m_) / 2;
    envelope.centre_m << place_m, world_.slope().dot(place_m) + lift_m + lowest_relief_m_ + half_height_m;
    envelope.forward = place_m == indexed_from_m_.head<2>()
                           ? Eigen::Vector2f::UnitX().eval()
                           : (place_m - indexed_from_m_.head<2>()).normalized();
    envelope.half_size_m << radius_m, radius_m, half_height_m + world_.slope().norm() * radius_m;
  }
  envelope.half_size_m.array() += kIndexLeewayM;
  return envelope;
}

void RayCaster::Reindex(const Eigen::Vector3f& viewpoint_m, double time_s) {
  if (edits_taken_ < world_.edits().size() || time_s < indexed_s_) {
    TakeEdits();
    remaining_.resize(objects_.size());
    std::iota(remaining_.begin(), remaining_.end(), 0);
  }
  std::erase_if(remaining_, [&](ObjectId id) {
    const Actor& actor = world_.actors()[id];
    return actor.object().vanish_s <= time_s || BlockCaster::Takes(actor);
  });
  indexed_from_m_ = viewpoint_m;
  indexed_s_ = time_s;
  envelopes_.clear();
  for (const ObjectId id : remaining_) {
    if (world_.actors()[id].object().appear_s > time_s + kIndexLifeS) continue;
    envelopes_.push_back(EnvelopeOf(objects_[id], id, time_s));
  }
  for (std::uint32_t i = 0; i < slabs_.size(); ++i)
    envelopes_.push_back(EnvelopeOf(slabs_[i], kFirstSlab + i, time_s));
  index_.Build(viewpoint_m, envelopes_);
  blocks_.Reindex(viewpoint_m, kIndexLeewayM, time_s);
  if (terrain_) terrain_->Reindex(viewpoint_m, kIndexLeewayM);
}

// How far a ray gets into foliage.
float RayCaster::FreePaths(const Eigen::Vector3f& entry_m, Probe probe) {
  const float luck = probe == Probe::kSight ? (1 + CellNoise(entry_m * kLeavesPerM)) / 2 : dice_.Uniform();
  return -std::log(1 - luck);
}

bool RayCaster::Passes(const Solid& solid, const Ray& ray, float range_m, Probe probe) {
  const Material& material = solid.material;
  if (material.transparency == 0) return false;
  // The eye sees between spokes, and takes a window for a dark surface.
  if (probe == Probe::kSight) return material.gloss == 0;
  float share = material.transparency;
  if (material.is_mirror()) {
    share *= 1 - material.MirrorAnswers(FacingOf(solid.Normal(ray.origin + ray.direction * range_m), ray));
  }
  return dice_.Uniform() < share;
}

void RayCaster::StrikeGround(const Ray& ray, Hit& nearest) {
  if (terrain_) {
    ground_ = terrain_->Cast(ray, nearest.range_m, nearest.probe == Probe::kLaser ? &dice_ : nullptr);
    if (ground_.material == nullptr) return;
    nearest.facing = FacingOf(ground_.normal, ray);
    nearest.range_m = ground_.range_m;
    nearest.id = kHitGround;
    return;
  }
  const float descent = -ground_normal_.dot(ray.direction);
  const float height_m = ground_normal_.dot(ray.origin);
  if (height_m > 0 && height_m < descent * nearest.range_m) {
    nearest.range_m = height_m / descent;
    nearest.facing = descent;
    nearest.id = kHitGround;
  }
}

void RayCaster::StrikeHalos(const Target& target, const Ray& local, const Hit& nearest) {
  if (nearest.id == target.id && nearest.solid->material.reflectivity > 1) return;
  for (const Solid& halo : target.body.halos) {
    const RaySpan span = halo.Crossing(local);
    // The beam's edge answers from beside the reflector.
    const float range_m = (span.enter + span.leave) / 2;
    if (!span.is_empty() && range_m > 0 && range_m < glow_.range_m) glow_ = {range_m, target.id};
  }
}

void RayCaster::Strike(Target& target, const Ray& ray, double time_s, Hit& nearest) {
  if (target.id != kHitGround && !world_.actors()[target.id].IsPresent(time_s)) return;
  if (!target.is_still && std::abs(time_s - target.posed_s) > kBodyPoseLifeS) Pose(target, time_s);
  const Stance& stance = target.stance;
  const float slid_s = target.is_still ? 0 : static_cast<float>(time_s - target.posed_s);
  const Ray local{stance.Inward(ray.origin - stance.position_m - stance.velocity_mps * slid_s),
                  stance.Inward(ray.direction)};

  // Seen from above, most rays pass by; this finds them without a division.
  const Eigen::Vector3f start = local.origin - target.body.bounds_m.center();
  const Eigen::Vector3f half_size = target.body.bounds_m.sizes() / 2;
  const Eigen::Vector2f across(-local.direction.y(), local.direction.x());
  if (std::abs(across.dot(start.head<2>())) > across.cwiseAbs().dot(half_size.head<2>())) return;

  RaySpan within{.enter = 0, .leave = nearest.range_m};
  within.ClipToBox({start, local.direction}, half_size);
  if (within.is_empty()) return;
  // Most solids lie above, below or beside the ray's way through the body.
  const Eigen::Vector3f middle = local.origin + local.direction * (within.enter + within.leave) / 2;
  const float half_rise_m = std::abs(local.direction.z()) * (within.leave - within.enter) / 2 + kRoundingM;

  for (const Solid& solid : target.body.solids) {
    if (std::abs(solid.centre_m.z() - middle.z()) > solid.half_extent_m.z() + half_rise_m ||
        std::abs(across.dot((solid.centre_m - middle).head<2>())) >
            across.cwiseAbs().dot(solid.half_extent_m.head<2>()) + kRoundingM) {
      continue;
    }
    if (nearest.probe == Probe::kLaserPastLeavesAndGlass && solid.material.lets_light_through()) continue;
    const RaySpan span = solid.Crossing(local);
    if (span.is_empty() || span.enter >= nearest.range_m) continue;
    float range_m = span.enter;
    if (solid.material.free_path_m > 0) {
      range_m = std::max(range_m, 0.F);
      range_m +=
          solid.material.free_path_m * FreePaths(local.origin + local.direction * range_m, nearest.probe);
    }
    if (range_m <= 0 || range_m > span.leave || range_m >= nearest.range_m) continue;
    if (Passes(solid, local, range_m, nearest.probe)) continue;
    nearest = {.range_m = range_m, .id = target.id, .solid = &solid, .probe = nearest.probe};
    struck_ray_ = local;
  }
  if (!target.body.halos.empty()) StrikeHalos(target, local, nearest);
}

Echo RayCaster::Measure(const Hit& hit) {
  if (hit.id == kHitNothing) return {};
  const float facing =
      hit.facing >= 0 ? hit.facing
                      : FacingOf(hit.solid->Normal(struck_ray_.origin + struck_ray_.direction * hit.range_m),
                                 struck_ray_);
  return EchoOf({.id = hit.id,
                 .range_m = hit.range_m,
                 .material = hit.solid != nullptr ? &hit.solid->material : ground_.material,
                 .facing = facing,
                 .wetness = weather_ && hit.id == kHitGround ? weather_->wetness() : 0},
                sensor_, dice_);
}

Echo RayCaster::Bloom(const Hit& hit, const Echo& otherwise) {
  constexpr float kShareThatBlooms = 0.7F;
  if (glow_.range_m >= hit.range_m || dice_.Uniform() >= kShareThatBlooms) return otherwise;
  return {.hit = glow_.id,
          .range_m = glow_.range_m + sensor_.range_noise_m * dice_.Normal(),
          .reflectivity = dice_.Uniform(0.05F, 0.4F),
          .is_partial = true};
}

Echo RayCaster::LastEcho(const Ray& ray, double time_s, const Echo& first) {
  const Echo last = Measure(Nearest(ray, time_s, Probe::kLaserPastLeavesAndGlass));
  return last.range_m > first.range_m + kEchoesApartM ? last : first;
}

RayCaster::Hit RayCaster::Nearest(const Ray& ray, double time_s, Probe probe) {
  if (time_s < indexed_s_ || time_s > indexed_s_ + kIndexLifeS || edits_taken_ < world_.edits().size() ||
      (ray.origin - indexed_from_m_).squaredNorm() > kIndexLeewayM * kIndexLeewayM) {
    Reindex(ray.origin, time_s);
  }

  Hit nearest{.range_m = sensor_.max_range_m, .probe = probe};
  StrikeGround(ray, nearest);
  if (!blocks_.is_empty()) {
    const BlockCaster::Hit block = blocks_.Cast(ray, time_s, nearest.range_m);
    if (block.solid != nullptr) {
      nearest = {block.range_m, block.id, block.solid, probe, block.facing};
      if (probe == Probe::kSight)
        struck_ray_ = {block.stance->Inward(ray.origin - block.stance->position_m),
                       block.stance->Inward(ray.direction)};
    }
  }

  const float outward = ray.direction.head<2>().norm() + 1e-9F;
  const float climb = ray.direction.z() / outward;
  for (const BearingIndex::Entry& entry : index_.Towards(ray.direction.head<2>())) {
    if (entry.distance_m > nearest.range_m * outward) break;
    if (climb < entry.lowest_climb || climb > entry.highest_climb) continue;
    Strike(TargetOf(entry.item), ray, time_s, nearest);
  }
  return nearest;
}

Shot RayCaster::Cast(const Ray& ray, double time_s, ReturnMode mode) {
  if (weather_) weather_->PoseAt(time_s);
  glow_ = {};
  const Hit hit = Nearest(ray, time_s, Probe::kLaser);
  const Echo first = Bloom(hit, Measure(hit));
  const bool wants_last = mode != ReturnMode::kStrongest && first.is_partial;
  Shot shot{first, wants_last ? LastEcho(ray, time_s, first) : first};
  if (weather_) shot = weather_->Obscure(shot, ray, hit.range_m, mode);
  shot.solid_m = hit.range_m;
  shot.solid = hit.id;
  return shot;
}

Sighted RayCaster::Look(const Ray& ray, double time_s) {
  const Hit hit = Nearest(ray, time_s, Probe::kSight);
  const Ray& local = hit.solid != nullptr ? struck_ray_ : ray;
  if (terrain_) ground_.normal.normalize();
  const Eigen::Vector3f place_m = local.origin + local.direction * hit.range_m;
  const Eigen::Vector3f normal =
      hit.solid != nullptr ? hit.solid->Normal(place_m).normalized() : ground_.normal;
  const float along = normal.dot(local.direction);
  return {.hit = hit.id,
          .ray = ray,
          .range_m = hit.range_m,
          .place_m = place_m,
          .normal = normal * std::copysign(1.F, -along),
          .facing = std::abs(along),
          .material = hit.solid != nullptr ? hit.solid->material : MaterialOf(Surface::kPaving)};
}

}  // namespace lookout
