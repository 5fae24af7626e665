#include "lab/simulation/body.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/simulation/body_builder.hpp"
#include "lab/simulation/body_equipment.hpp"
#include "lab/simulation/body_person.hpp"
#include "lab/simulation/car_styles.hpp"

namespace lookout {
namespace {

using Eigen::Matrix3f, Eigen::Vector3f;

struct Usual {
  Vector3f size_m;
  float least_reflectivity;
  float most_reflectivity;
};

Usual UsualFor(Shape shape) {
  switch (shape) {
    case Shape::kBox:
      break;
    case Shape::kPole:
      return {{0.15F, 0.15F, 4}, 0.1F, 0.5F};
    case Shape::kSign:
      return {{0.08F, 0.6F, 2.6F}, 1.5F, 2.5F};
    case Shape::kTree:
      return {{4, 4, 7}, 0.15F, 0.5F};
    case Shape::kBush:
      return {{1.5F, 1.5F, 1.1F}, 0.15F, 0.5F};
    case Shape::kPerson:
      return {{0.3F, 0.52F, 1.75F}, 0.05F, 0.6F};
    case Shape::kLyingPerson:
      return {{1.75F, 0.52F, 0.3F}, 0.05F, 0.6F};
    case Shape::kCyclist:
      return {{1.75F, 0.58F, 1.72F}, 0.05F, 0.6F};
    case Shape::kCar:
      return {{4.4F, 1.8F, 1.48F}, 0.03F, 0.5F};
    case Shape::kVan:
      return {{5.3F, 2, 2.3F}, 0.05F, 0.6F};
    case Shape::kTruck:
      return {{8.5F, 2.5F, 3.4F}, 0.1F, 0.6F};
    case Shape::kCylinder:
      return {{0.3F, 0.3F, 1}, 0.1F, 0.5F};
    case Shape::kLyingCylinder:
      return {{0.6F, 0.2F, 0.2F}, 0.1F, 0.5F};
    case Shape::kRack:
      return {{2.7F, 1.1F, 4.5F}, 0.2F, 0.5F};
    case Shape::kPallet:
      return {{1.2F, 0.8F, 0.144F}, 0.25F, 0.5F};
    case Shape::kForklift:
      return {{3.4F, 1.15F, 2.2F}, 0.2F, 0.6F};
    case Shape::kChain:
      return {{3, 0.06F, 0.8F}, 0.15F, 0.5F};
    case Shape::kMeshFence:
      return {{2.5F, 0.06F, 2}, 0.08F, 0.25F};
    case Shape::kGlass:
      return {{2, 0.01F, 2.2F}, 0.1F, 0.3F};
    case Shape::kDoor:
      return {{0.9F, 0.04F, 2.05F}, 0.15F, 0.6F};
  }
  return {{1, 1, 1}, 0.15F, 0.6F};
}

// The angle of a cycle that repeats every `period_m`.
float CyclePhase(const Appearance& looks, double travelled_m, double period_m) {
  return looks.stride_phase_rad + static_cast<float>(WrapAngle(kFullTurn<double> * travelled_m / period_m));
}

void SculptCyclist(const BodyBuilder& builder, const Appearance& looks, float crank_rad) {
  const Material jacket{.reflectivity = looks.reflectivity};
  const Material trousers{.reflectivity = looks.lower_reflectivity};
  const Vector3f crank(-0.1F, 0, 0.29F);
  const Vector3f saddle(-0.27F, 0, 0.97F);
  // From sitting up to leaning on the handlebar.
  const Vector3f neck(looks.variant == 0 ? 0.05F : Dice(looks.variant, 0).Uniform(-0.25F, 0.2F), 0, 1.46F);
  const Vector3f stem(0.38F, 0, 1.02F);
  for (const float x : {-0.535F, 0.535F}) builder.Wheel(x, 0, 0.34F, 0.05F, kSpokes);
  builder.Rod(crank, saddle, 0.025F, kSteel);
  builder.Rod(crank, stem, 0.03F, kSteel);
  builder.Rod(stem, {0.535F, 0, 0.34F}, 0.03F, kSteel);
  builder.Upright(Form::kCube, stem, {0.04F, 0.58F, 0.04F}, kSteel);

  Matrix3f torso;
  torso << Vector3f(0.11F, 0, -0.07F), Vector3f(0, 0.2F, 0), (neck - saddle) / 2;
  builder.Add(Form::kCylinder, (saddle + neck) / 2, torso, jacket);
  builder.Upright(Form::kBall, {neck.x() + 0.07F, 0, 1.595F}, {0.23F, 0.19F, 0.25F}, kSkin);
  for (const float side : {-1.F, 1.F}) {
    const Vector3f out(0, side * 0.12F, 0);
    const Vector3f pedal = crank + side * 0.17F * Vector3f(std::sin(crank_rad), 0, std::cos(crank_rad));
    const Vector3f half_leg = (pedal - saddle) / 2;
    const float knee_out = std::sqrt(0.45F * 0.45F - half_leg.squaredNorm());
    const Vector3f knee = saddle + half_leg + knee_out * half_leg.cross(Vector3f::UnitY()).normalized();
    builder.Rod(saddle + out, knee + out, 0.08F, trousers);
    builder.Rod(knee + out, pedal + out, 0.055F, trousers);
    builder.Rod(neck + 1.7F * out, stem + 2 * out, 0.045F, jacket);
  }
}

void SculptCar(const BodyBuilder& builder, const Material& paint) {
  builder.Block(-2.19F, 2.19F, 1.66F, 0.22F, 0.62F, paint);
  builder.Block(-2.0F, 1.95F, 1.8F, 0.3F, 0.8F, paint);
  builder.Block(-2.12F, 1.15F, 1.74F, 0.6F, 0.97F, paint);
  builder.Upright(Form::kBall, {1.1F, 0, 0.66F}, {2.15F, 1.76F, 0.66F}, paint);
  builder.Block(-0.3F, 1.1F, 1.56F, 0.97F, 1.43F, kGlass, -0.75F);
  builder.Block(-1.85F, -0.3F, 1.55F, 0.97F, 1.43F, kGlass, 0.5F);
  builder.Block(-1.35F, 0.36F, 1.42F, 1.41F, 1.48F, paint);
  for (const float side : {-1.F, 1.F}) {
    builder.Block(1.0F, 1.12F, 0.08F, 0.97F, 1.43F, paint, -0.75F, side * 0.75F);
    builder.Block(-0.42F, -0.28F, 0.08F, 0.97F, 1.43F, paint, 0, side * 0.75F);
    builder.Block(-1.87F, -1.6F, 0.08F, 0.97F, 1.43F, paint, 0.5F, side * 0.75F);
    builder.Block(-0.35F, -0.18F, 0.34F, 0.97F, 1.3F, kRubber, -0.08F, side * 0.38F);  // A seat.
  }
  builder.Block(-2.2F, 2.2F, 0.52F, 0.42F, 0.53F, kNumberPlate);
  for (const float x : {-1.3F, 1.38F}) builder.Axle(x, 1.55F, 0.32F);
}

void SculptVan(const BodyBuilder& builder, const Material& paint) {
  builder.Block(-2.64F, 2.64F, 1.88F, 0.28F, 0.85F, paint);
  builder.Block(-2.6F, 2.4F, 2, 0.35F, 1.3F, paint);
  builder.Block(-2.6F, 0.8F, 1.92F, 1.3F, 2.3F, paint);
  builder.Block(0.8F, 2.0F, 1.8F, 1.3F, 2.0F, kGlass, -0.65F);
  builder.Block(0.8F, 1.4F, 1.8F, 2.0F, 2.28F, paint, -0.3F);
  builder.Block(-2.65F, 2.65F, 0.52F, 0.5F, 0.61F, kNumberPlate);
  for (const float x : {-1.55F, 1.75F}) builder.Axle(x, 1.75F, 0.35F);
}

void SculptTruck(const BodyBuilder& builder, const Material& paint) {
  builder.Block(-4.25F, 2.1F, 2.5F, 1.1F, 3.4F, paint);
  builder.Block(-4.1F, 2.3F, 1.1F, 0.45F, 1.1F, kRubber);
  builder.Block(2.3F, 4.24F, 2.35F, 0.4F, 1.85F, paint);
  builder.Block(3.1F, 4.2F, 2.25F, 1.85F, 2.6F, kGlass, -0.15F);
  builder.Block(2.3F, 3.1F, 2.3F, 1.85F, 2.6F, paint);
  builder.Block(2.3F, 4.05F, 2.3F, 2.6F, 2.85F, paint);
  builder.Block(-4.25F, 4.25F, 0.52F, 0.55F, 0.66F, kNumberPlate);
  for (const float x : {-2.3F, 3.0F}) builder.Axle(x, 2.2F, 0.5F);
}

// Overlapping lobes, so that the outline is lumpy. It fills `size`, standing on `bottom`.
void SculptFoliage(const BodyBuilder& builder, const Appearance& looks, float bottom, const Vector3f& size,
                   float free_path_m) {
  const Material leaves{.reflectivity = looks.reflectivity, .free_path_m = free_path_m};
  const Vector3f centre(0, 0, bottom + size.z() / 2);
  builder.Upright(Form::kBall, centre, size.cwiseProduct(Vector3f(0.75F, 0.75F, 1)), leaves);
  for (const float third : {0.F, 1.F, 2.F}) {
    const float angle_rad = looks.stride_phase_rad + third * kFullTurn<float> / 3;
    const Vector3f out(std::cos(angle_rad), std::sin(angle_rad), 0.5F * third - 0.8F);
    builder.Upright(Form::kBall, centre + 0.2F * size.cwiseProduct(out), 0.6F * size, leaves);
  }
}

void Sculpt(const Appearance& looks, const Articulation& articulation, Body& body) {
  const Vector3f usual = UsualFor(looks.shape).size_m;
  const Vector3f scale = looks.size_m.cwiseQuotient(usual);
  const BodyBuilder builder{.body = body, .frame = scale.asDiagonal()};
  const Material main{.reflectivity = looks.reflectivity};
  const Material paint{.reflectivity = looks.reflectivity, .gloss = std::max(0.F, 1 - looks.reflectivity)};
  switch (looks.shape) {
    case Shape::kBox:
    case Shape::kDoor:
      return builder.Upright(Form::kCube, {0, 0, usual.z() / 2}, usual, main);
    case Shape::kPole:
    case Shape::kCylinder:
      return builder.Upright(Form::kCylinder, {0, 0, usual.z() / 2}, usual, main);
    case Shape::kSign:
      builder.Upright(Form::kCylinder, {-0.01F, 0, 1.3F}, {0.06F, 0.06F, 2.6F}, kSteel);
      return builder.Block(0.02F, 0.04F, 0.6F, 2, 2.6F, main);
    case Shape::kTree:
      builder.Upright(Form::kCylinder, {0, 0, 2.2F}, {0.35F, 0.35F, 4.4F}, {looks.lower_reflectivity});
      return SculptFoliage(builder, looks, 2.4F, {4, 4, 4.6F}, 1.2F);
    case Shape::kBush:
      // From clipped box to bare twigs.
      return SculptFoliage(
          builder, looks, 0, usual,
          looks.variant == 0 ? 0.25F : 0.05F * std::exp(Dice(looks.variant, 0).Uniform(0, 2.8F)));
    case Shape::kPerson:
      // Two steps cover about 0.83 of a walker's height.
      return SculptPerson(builder, looks, articulation,
                          CyclePhase(looks, articulation.travelled_m, 0.83 * looks.size_m.z()),
                          scale.z() / scale.x());
    case Shape::kLyingPerson: {
      Matrix3f on_the_back;
      on_the_back << Vector3f::UnitZ(), -Vector3f::UnitY(), Vector3f::UnitX();
      const Vector3f feet_m(-looks.size_m.x() / 2, 0, looks.size_m.z() * 0.46F);
      return SculptPerson({body, builder.frame * on_the_back, feet_m}, looks, {}, 0, 1);
    }
    case Shape::kCyclist:
      return SculptCyclist(builder, looks, CyclePhase(looks, articulation.travelled_m, 4.5));
    case Shape::kCar:
      return looks.variant == 0 ? SculptCar(builder, paint) : SculptStyledCar(builder, paint, looks.variant);
    case Shape::kVan:
      return SculptVan(builder, paint);
    case Shape::kTruck:
      return SculptTruck(builder, paint);
    case Shape::kLyingCylinder:
      return SculptLyingCylinder(looks, body);
    case Shape::kRack:
      return SculptRack(looks, body);
    case Shape::kPallet:
      return SculptPallet(builder, main);
    case Shape::kForklift:
      return SculptForklift(builder, main, articulation.fork_height_m / scale.z());
    case Shape::kChain:
      return SculptChain(looks, body);
    case Shape::kMeshFence:
      return SculptMeshFence(looks, body);
    case Shape::kGlass:
      return SculptPane(looks, body);
  }
}

void AddHalos(float bloom_m, Body& body) {
  for (const Solid& solid : body.solids) {
    if (solid.material.reflectivity <= 1) continue;
    Solid& halo = body.halos.emplace_back(solid);
    // A row is as long as the inverse of that half axis.
    for (auto row : halo.to_form.rowwise()) row /= 1 + bloom_m * row.norm();
    halo.half_extent_m.array() += bloom_m;
    body.bounds_m.extend(halo.centre_m - halo.half_extent_m).extend(halo.centre_m + halo.half_extent_m);
  }
  if (!body.halos.empty()) body.block_run_ends.clear();
}

}  // namespace

Appearance ChooseAppearance(const SceneObject& object, Dice& dice) {
  const Usual usual = UsualFor(object.shape);
  const Vector3f given(object.length_m, object.width_m, object.height_m);
  Vector3f otherwise = usual.size_m;
  if (IsArticulated(object.shape) && given.z() > 0) otherwise *= given.z() / otherwise.z();
  if (object.shape == Shape::kLyingPerson && given.x() > 0) otherwise *= given.x() / otherwise.x();
  if (object.shape == Shape::kCylinder && given.y() > 0) otherwise.x() = given.y();
  if (object.shape == Shape::kLyingCylinder && given.tail<2>().maxCoeff() > 0) {
    otherwise.tail<2>().setConstant(given.tail<2>().maxCoeff());
  }
  const float reflectivity = dice.Uniform(usual.least_reflectivity, usual.most_reflectivity);
  return {.shape = object.shape,
          .size_m = (given.array() > 0).select(given, otherwise),
          .reflectivity = object.reflectivity > 0 ? object.reflectivity : reflectivity,
          .lower_reflectivity = dice.Uniform(0.05F, 0.4F),
          .stride_phase_rad = dice.Uniform(0, kFullTurn<float>),
          .variant = object.variant,
          .bloom_m = object.bloom_m};
}

float SwingReachM(const Appearance& looks) {
  if (looks.shape != Shape::kPerson) return 0;
  return (looks.variant == 0 ? 0.25F : 0.4F) * looks.size_m.z();
}

void BuildBody(const Appearance& looks, const Articulation& articulation, Body& body) {
  body.solids.clear();
  body.halos.clear();
  body.block_run_ends.clear();
  body.bounds_m.setEmpty();
  Sculpt(looks, articulation, body);
  if (looks.bloom_m > 0) AddHalos(looks.bloom_m, body);
}

void BuildBody(const GroundPatch& patch, const Material& material, Body& body) {
  body = {};
  // A slab thick enough for all of its underside to be buried.
  const float thickness_m = patch.height_m + std::abs(patch.rise_m) + 0.1F;
  Matrix3f axes = (Vector3f(patch.length_m, patch.width_m, thickness_m) / 2).asDiagonal();
  axes(2, 0) = patch.rise_m / 2;
  const BodyBuilder builder{.body = body, .frame = Matrix3f::Identity()};
  builder.Add(Form::kCube, {0, 0, patch.height_m + (patch.rise_m - thickness_m) / 2}, axes, material);
}

}  // namespace lookout
