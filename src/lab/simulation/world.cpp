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
    case Shape::kForklift:
      return Kind::kVehicle;
    default:
      return Kind::kUnknown;
  }
}

// Wheels bank with a hillside. Other short things lie along it, since sinking them would bury a lying person.
// Long things, such as walls, stay level and sunk in.
void FitToHills(const Terrain& terrain, float length_m, bool on_wheels, Stance& stance) {
  constexpr float kLongestLeaningM = 3;
  const Eigen::Vector2f place_m = stance.position_m.head<2>();
  const Terrain::Hillside hills = terrain.HillsAt(place_m);
  if (!on_wheels && length_m > kLongestLeaningM) return;
  stance.slope.y() += hills.gradient.dot(Eigen::Vector2f(-stance.forward.y(), stance.forward.x()));
  if (on_wheels) return;
  const Eigen::Vector2f half_m = stance.forward * length_m / 2;
  stance.slope.x() += hills.gradient.dot(stance.forward);
  stance.position_m.z() =
      Eigen::Vector2f(terrain.ground().slope_x, terrain.ground().slope_y).dot(place_m) + hills.height_m +
      std::min(terrain.PatchesAt(place_m + half_m).height_m, terrain.PatchesAt(place_m - half_m).height_m);
}

}  // namespace

World::World(const Scene& scene) : terrain_(scene.ground), dice_(scene.seed, 0) {
  actors_.reserve(scene.objects.size());
  for (const SceneObject& object : scene.objects) Add(object);
}

ObjectId World::Add(const SceneObject& object) {
  dice_of_actors_.push_back(dice_);
  actors_.emplace_back(object, ChooseAppearance(object, dice_));
  return edits_.emplace_back(static_cast<ObjectId>(actors_.size() - 1));
}

void World::Replace(ObjectId id, const SceneObject& object) {
  Dice dice = dice_of_actors_.at(id);
  actors_[id] = Actor(object, ChooseAppearance(object, dice));
  edits_.push_back(id);
}

void World::SolidsOf(ObjectId id, double time_s, std::vector<Solid>& out) const {
  out.clear();
  const Actor& actor = actors_.at(id);
  if (!actor.IsPresent(time_s)) return;
  const MotionState state = actor.StateAt(time_s);
  if (actor.is_rigid()) {
    out = actor.rigid_body().solids;
  } else {
    Body body;
    body.solids.swap(out);  // Reuses the caller's memory.
    BuildBody(actor.looks(), actor.ArticulationAt(state, time_s), body);
    body.solids.swap(out);
  }
  const Stance stance = StanceOf(actor, state, time_s);
  const Eigen::Matrix3f outward = stance.Outward();
  for (Solid& solid : out) {
    solid = PlaceSolid(solid.form, stance.position_m + outward * solid.centre_m,
                       outward * solid.to_form.inverse(), solid.material);
  }
}

Eigen::AlignedBox3f World::BoundsOf(ObjectId id, double time_s) const {
  constexpr float kRoundingMarginM = 2e-3F;
  const Actor& actor = actors_.at(id);
  if (!actor.IsPresent(time_s)) return {};
  const Stance stance = StanceOf(actor, actor.StateAt(time_s), time_s);
  const Eigen::Matrix3f outward = stance.Outward();
  const Eigen::Vector3f centre_m = stance.position_m + outward * actor.reach_m().center();
  const Eigen::Vector3f half_m =
      (outward.cwiseAbs() * actor.reach_m().sizes() / 2).array() + kRoundingMarginM;
  return {centre_m - half_m, centre_m + half_m};
}

GroundPoint World::GroundAt(const Eigen::Vector2f& place_m) const {
  GroundPoint point = terrain_.PatchesAt(place_m);
  point.height_m += terrain_.HillsAt(place_m).height_m + slope().dot(place_m);
  return point;
}

float World::ReliefAt(const Eigen::Vector2f& place_m) const {
  return terrain_.PatchesAt(place_m).height_m + terrain_.HillsAt(place_m).height_m;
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

Stance World::StanceOf(const Actor& actor, const MotionState& state, double time_s) const {
  const Kind kind = KindOf(actor.looks().shape);
  const bool on_wheels = kind == Kind::kVehicle || kind == Kind::kCyclist;
  const float length_m = actor.looks().shape == Shape::kTree ? 0 : actor.looks().size_m.x();
  Stance stance = OnGround(state, length_m, on_wheels);
  if (!ground().hills.empty()) FitToHills(terrain_, length_m, on_wheels, stance);
  stance.position_m.z() += actor.LiftAt(time_s);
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
    const MotionState state = actor.StateAt(time_s);
    const Eigen::Vector3f size_m = actor.SizeAt(time_s);
    const float bottom_m = StanceOf(actor, state, time_s).position_m.z() - floor_m;
    objects.push_back(
        {.id = id,
         .kind = KindOf(actor.looks().shape),
         .box = {.centre_m = (inward * state.pose.position_m).cast<float>(),
                 .length_m = size_m.x(),
                 .width_m = size_m.y(),
                 .heading_rad = static_cast<float>(WrapAngle(state.pose.heading_rad - ego.heading_rad))},
         .bottom_m = bottom_m,
         .top_m = bottom_m + size_m.z(),
         .velocity_mps = (inward.linear() * state.velocity_mps).cast<float>()});
  }
  return objects;
}

}  // namespace lookout
