#include "lab/simulation/world.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

Kind KindOf(Shape shape) {
  switch (shape) {
    case Shape::kPerson:
    case Shape::kLyingPerson:
      return Kind::kPedestrian;
    case Shape::kCyclist:
      return Kind::kCyclist;
    case Shape::kCar:
    case Shape::kVan:
    case Shape::kTruck:
      return Kind::kVehicle;
    default:
      return Kind::kUnknown;
  }
}

}  // namespace

World::World(const Scene& scene) : ground_(scene.ground) {
  for (const GroundPatch& patch : ground_.patches) {
    into_patches_.push_back(Eigen::Rotation2Df(-patch.heading_rad) *
                            Eigen::Translation2f(-patch.x_m, -patch.y_m));
  }
  Dice dice(scene.seed, 0);
  for (const SceneObject& object : scene.objects) {
    actors_.push_back({ChooseAppearance(object, dice), Trajectory(object.motion), object.lift_m,
                       object.appear_s, object.vanish_s});
  }
}

float World::ReliefAt(const Eigen::Vector2f& place_m) const {
  float relief_m = 0;
  for (std::size_t i = 0; i < into_patches_.size(); ++i) {
    const GroundPatch& patch = ground_.patches[i];
    const Eigen::Vector2f local = into_patches_[i] * place_m;
    if (std::abs(local.x()) > patch.length_m / 2 || std::abs(local.y()) > patch.width_m / 2) continue;
    relief_m = std::max(relief_m, patch.height_m + patch.rise_m * (local.x() / patch.length_m + 0.5F));
  }
  return relief_m;
}

Stance World::OnPlane(const MotionState& state) const {
  const auto heading_rad = static_cast<float>(state.pose.heading_rad);
  const Eigen::Vector2f forward(std::cos(heading_rad), std::sin(heading_rad));
  const Eigen::Vector2f place_m = state.pose.position_m.cast<float>();
  const Eigen::Vector2f velocity_mps = state.velocity_mps.cast<float>();
  return {.position_m = {place_m.x(), place_m.y(), slope().dot(place_m)},
          .forward = forward,
          .slope = {slope().dot(forward), slope().dot(Eigen::Vector2f(-forward.y(), forward.x()))},
          .velocity_mps = {velocity_mps.x(), velocity_mps.y(), slope().dot(velocity_mps)}};
}

Stance World::OnGround(const MotionState& state, float length_m, bool on_wheels) const {
  Stance stance = OnPlane(state);
  const float front_m = ReliefAt(stance.position_m.head<2>() + stance.forward * length_m / 2);
  const float rear_m = ReliefAt(stance.position_m.head<2>() - stance.forward * length_m / 2);
  // Wheels follow the ground at both ends; anything else is sunk in until neither end floats.
  stance.position_m.z() += on_wheels ? (front_m + rear_m) / 2 : std::min(front_m, rear_m);
  if (on_wheels) stance.slope.x() += (front_m - rear_m) / length_m;
  return stance;
}

Stance World::StanceOf(const Actor& actor, const MotionState& state) const {
  const Kind kind = KindOf(actor.looks.shape);
  Stance stance = OnGround(state, actor.looks.shape == Shape::kTree ? 0 : actor.looks.size_m.x(),
                           kind == Kind::kVehicle || kind == Kind::kCyclist);
  stance.position_m.z() += actor.lift_m;
  return stance;
}

Stance World::StanceOf(const GroundPatch& patch) const {
  return OnPlane({.pose = {.position_m = {patch.x_m, patch.y_m}, .heading_rad = patch.heading_rad}});
}

std::vector<TrueObject> World::ObjectsAt(double time_s, const PlanarPose& ego, float floor_m) const {
  const Eigen::Isometry2d inward = ego.Transform().inverse();
  std::vector<TrueObject> objects;
  for (ObjectId id = 0; id < std::ssize(actors_); ++id) {
    const Actor& actor = actors_[id];
    if (!actor.IsPresent(time_s)) continue;
    const MotionState state = actor.trajectory.At(time_s);
    const float bottom_m = StanceOf(actor, state).position_m.z() - floor_m;
    objects.push_back(
        {.id = id,
         .kind = KindOf(actor.looks.shape),
         .box = {.centre_m = (inward * state.pose.position_m).cast<float>(),
                 .length_m = actor.looks.size_m.x(),
                 .width_m = actor.looks.size_m.y(),
                 .heading_rad = static_cast<float>(WrapAngle(state.pose.heading_rad - ego.heading_rad))},
         .bottom_m = bottom_m,
         .top_m = bottom_m + actor.looks.size_m.z(),
         .velocity_mps = (inward.linear() * state.velocity_mps).cast<float>()});
  }
  return objects;
}

}  // namespace lookout
