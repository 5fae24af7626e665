#include "lab/simulation/ray_caster.hpp"

#include <algorithm>
#include <cmath>

#include "lab/simulation/lattice_noise.hpp"

namespace lookout {
namespace {

// For this long after it was posed, a body only slides on at its velocity.
constexpr double kBodyPoseLifeS = 2e-3;

// The index holds for this long, and for a sensor this far from where it was made.
constexpr double kIndexLifeS = 0.1;
constexpr float kIndexLeewayM = 0.1F;

constexpr float kRoundingM = 1e-3F;

constexpr Material kPaving{.reflectivity = 0.12F};

constexpr float kLeavesPerM = 7;

bool LetsLightThrough(const Material& material) {
  return material.free_path_m > 0 || material.transparency > 0;
}

}  // namespace

RayCaster::RayCaster(const World& world, const Scene& scene, const Sensor& sensor, std::uint64_t noise_stream)
    : world_(world),
      sensor_(sensor),
      dice_(scene.seed, noise_stream + 1),
      ground_normal_(Eigen::Vector3f(-scene.ground.slope_x, -scene.ground.slope_y, 1).normalized()) {
  if (!IsClear(scene.air)) weather_.emplace(scene, sensor.max_range_m, noise_stream);
  for (const Actor& actor : world_.actors()) {
    Target& target = targets_.emplace_back();
    target.id = static_cast<ObjectId>(targets_.size() - 1);
    target.is_still = actor.trajectory.is_still();
    Pose(target, 0);
  }
  for (const GroundPatch& patch : scene.ground.patches) {
    Target& target = targets_.emplace_back();
    target.stance = world_.StanceOf(patch);
    BuildBody(patch, kPaving, target.body);
    highest_relief_m_ = std::max(highest_relief_m_, target.body.bounds_m.max().z());
  }
}

void RayCaster::Pose(Target& target, double time_s) const {
  const Actor& actor = world_.actors()[target.id];
  const MotionState state = actor.trajectory.At(time_s);
  target.stance = world_.StanceOf(actor, state);
  if (target.body.solids.empty() || IsArticulated(actor.looks.shape)) {
    BuildBody(actor.looks, state.travelled_m, static_cast<float>(state.velocity_mps.norm()), target.body);
  }
  target.posed_s = time_s;
}

Envelope RayCaster::EnvelopeOf(std::uint32_t item, double time_s) const {
  const Target& target = targets_[item];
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
    const Actor& actor = world_.actors()[target.id];
    const Eigen::Vector2f place_m =
        actor.trajectory.At(time_s + kIndexLifeS / 2).pose.position_m.cast<float>();
    const float radius_m = actor.looks.size_m.head<2>().norm() / 2 + SwingReachM(actor.looks) +
                           static_cast<float>(actor.trajectory.top_speed_mps() * kIndexLifeS / 2);
    const float half_height_m = (actor.looks.size_m.z() + highest_relief_m_) / 2;
    envelope.centre_m << place_m, world_.slope().dot(place_m) + actor.lift_m + half_height_m;
    envelope.forward = place_m == indexed_from_m_.head<2>()
                           ? Eigen::Vector2f::UnitX().eval()
                           : (place_m - indexed_from_m_.head<2>()).normalized();
    envelope.half_size_m << radius_m, radius_m, half_height_m + world_.slope().norm() * radius_m;
  }
  envelope.half_size_m.array() += kIndexLeewayM;
  return envelope;
}

void RayCaster::Reindex(const Eigen::Vector3f& viewpoint_m, double time_s) {
  indexed_from_m_ = viewpoint_m;
  indexed_s_ = time_s;
  envelopes_.clear();
  for (std::uint32_t item = 0; item < targets_.size(); ++item) envelopes_.push_back(EnvelopeOf(item, time_s));
  index_.Build(viewpoint_m, envelopes_);
}

// How far a ray gets into foliage.
float RayCaster::FreePaths(const Eigen::Vector3f& entry_m, Probe probe) {
  const float luck = probe == Probe::kSight ? (1 + CellNoise(entry_m * kLeavesPerM)) / 2 : dice_.Uniform();
  return -std::log(1 - luck);
}

bool RayCaster::Passes(const Material& material, Probe probe) {
  if (material.transparency == 0) return false;
  // The eye sees between spokes, and takes a window for a dark surface.
  return probe == Probe::kSight ? material.gloss == 0 : dice_.Uniform() < material.transparency;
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
    if (nearest.probe == Probe::kLaserPastLeavesAndGlass && LetsLightThrough(solid.material)) continue;
    const RaySpan span = solid.Crossing(local);
    if (span.is_empty() || span.enter >= nearest.range_m) continue;
    float range_m = span.enter;
    if (solid.material.free_path_m > 0) {
      range_m = std::max(range_m, 0.F);
      range_m +=
          solid.material.free_path_m * FreePaths(local.origin + local.direction * range_m, nearest.probe);
    }
    if (range_m <= 0 || range_m > span.leave || range_m >= nearest.range_m) continue;
    if (Passes(solid.material, nearest.probe)) continue;
    nearest = {.range_m = range_m, .id = target.id, .solid = &solid, .probe = nearest.probe, .ray = local};
  }
}

Echo RayCaster::Measure(const Hit& hit) {
  if (hit.id == kHitNothing || dice_.Uniform() < sensor_.dropout) return {};
  const Material& material = hit.solid != nullptr ? hit.solid->material : kPaving;
  float facing = 0;  // The cosine of the angle of incidence.
  if (hit.solid == nullptr) {
    facing = std::abs(ground_normal_.dot(hit.ray.direction));
  } else if (material.free_path_m > 0) {
    facing = dice_.Uniform();
  } else {
    const Eigen::Vector3f normal = hit.solid->Normal(hit.ray.origin + hit.ray.direction * hit.range_m);
    facing = std::abs(normal.dot(hit.ray.direction)) / normal.norm();
  }
  if (material.gloss > 0 && dice_.Uniform() < material.gloss * std::pow(1 - facing, 3)) return {};
  // A retroreflector is as bright from any side, and rough surfaces send some light back even when grazed.
  const float slant = material.reflectivity > 1 ? 1 : 0.25F + 0.75F * facing;
  const float reflectivity = material.reflectivity * slant * (1 + 0.12F * dice_.Normal());
  if (reflectivity < FaintestEcho(hit.range_m, sensor_.max_range_m)) return {};
  const float range_m = hit.range_m + sensor_.range_noise_m * dice_.Normal();
  if (range_m <= 0) return {};
  return {.hit = hit.id,
          .range_m = range_m,
          .reflectivity = reflectivity,
          .is_partial = LetsLightThrough(material)};
}

Echo RayCaster::LastEcho(const Ray& ray, double time_s, const Echo& first) {
  const Echo last = Measure(Nearest(ray, time_s, Probe::kLaserPastLeavesAndGlass));
  return last.range_m > first.range_m + kEchoesApartM ? last : first;
}

RayCaster::Hit RayCaster::Nearest(const Ray& ray, double time_s, Probe probe) {
  if (time_s < indexed_s_ || time_s > indexed_s_ + kIndexLifeS ||
      (ray.origin - indexed_from_m_).squaredNorm() > kIndexLeewayM * kIndexLeewayM) {
    Reindex(ray.origin, time_s);
  }

  Hit nearest{.range_m = sensor_.max_range_m, .probe = probe, .ray = ray};
  const float descent = -ground_normal_.dot(ray.direction);
  const float height_m = ground_normal_.dot(ray.origin);
  if (height_m > 0 && height_m < descent * nearest.range_m) {
    nearest.range_m = height_m / descent;
    nearest.id = kHitGround;
  }

  const float outward = ray.direction.head<2>().norm() + 1e-9F;
  const float climb = ray.direction.z() / outward;
  for (const BearingIndex::Entry& entry : index_.Towards(ray.direction.head<2>())) {
    if (entry.distance_m > nearest.range_m * outward) break;
    if (climb < entry.lowest_climb || climb > entry.highest_climb) continue;
    Strike(targets_[entry.item], ray, time_s, nearest);
  }
  return nearest;
}

Shot RayCaster::Cast(const Ray& ray, double time_s, ReturnMode mode) {
  const Hit hit = Nearest(ray, time_s, Probe::kLaser);
  const Echo first = Measure(hit);
  const bool wants_last = mode != ReturnMode::kStrongest && first.is_partial;
  const Shot shot{first, wants_last ? LastEcho(ray, time_s, first) : first};
  return weather_ ? weather_->Obscure(shot, ray, hit.range_m, time_s, mode) : shot;
}

Sight RayCaster::Look(const Ray& ray, double time_s) {
  const Hit hit = Nearest(ray, time_s, Probe::kSight);
  const Eigen::Vector3f place_m = hit.ray.origin + hit.ray.direction * hit.range_m;
  const Eigen::Vector3f normal =
      hit.solid != nullptr ? hit.solid->Normal(place_m).normalized() : ground_normal_;
  const float along = normal.dot(hit.ray.direction);
  return {.hit = hit.id,
          .ray = ray,
          .range_m = hit.range_m,
          .place_m = place_m,
          .normal = normal * std::copysign(1.F, -along),
          .facing = std::abs(along),
          .material = hit.solid != nullptr ? hit.solid->material : kPaving};
}

}  // namespace lookout
