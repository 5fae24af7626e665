#include "lab/simulation/body.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/geometry/angles.hpp"
#include "lab/simulation/body_builder.hpp"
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
  }
  return {{1, 1, 1}, 0.15F, 0.6F};
}

// The angle of a cycle that repeats every `period_m`.
float CyclePhase(const Appearance& looks, double travelled_m, double period_m) {
  return looks.stride_phase_rad + static_cast<float>(WrapAngle(kFullTurn<double> * travelled_m / period_m));
}

// How someone stands and dresses. The default is upright, with the arms hanging.
struct Manner {
  struct Arm {
    float raised_rad = 0;  // Forwards, at the shoulder.
    float bent_rad = 0;
    float spread_m = 0;  // Of the elbow.
  };
  float stoop = 0;  // How far the body above the hips goes forward for each metre up.
  float stance_rad = 0;
  float feet_spread_m = 0;
  float head_scale = 1;
  // Black hair and black cloth return few beams.
  float head_loss = 0;
  float leg_loss = 0;
  std::array<Arm, 2> arms{};
};

Manner MannerOf(const Appearance& looks) {
  if (looks.variant == 0) return {};
  Dice dice(looks.variant, 0);
  const auto seldom = [&](float most) { return most * std::pow(dice.Uniform(), 4.F); };
  const auto arm = [&] { return Manner::Arm{seldom(0.7F), seldom(2.2F), seldom(0.1F)}; };
  // A child's head is nearly as large as an adult's; hair, hoods and hats add to it.
  return {seldom(0.4F),
          seldom(0.25F),
          dice.Uniform(-0.03F, 0.08F),
          dice.Uniform(0.95F, 1.25F) * std::sqrt(1.75F / looks.size_m.z()),
          seldom(0.9F),
          seldom(0.9F),
          {arm(), arm()}};
}

// `vigour` is 0 at rest and 1 at a brisk walk. `reach` keeps the stride to the height, whatever the girth.
void SculptPerson(const BodyBuilder& builder, const Appearance& looks, float phase_rad, float vigour,
                  float reach) {
  const Manner manner = MannerOf(looks);
  const Material head{.reflectivity = kSkin.reflectivity, .transparency = manner.head_loss};
  const Material jacket{.reflectivity = looks.reflectivity};
  const Material trousers{.reflectivity = looks.lower_reflectivity, .transparency = manner.leg_loss};
  const auto hanging = [&](float length, float angle_rad) {
    return Vector3f(reach * length * std::sin(angle_rad), 0, -length * std::cos(angle_rad));
  };
  constexpr float kHipM = 0.91F;
  BodyBuilder trunk = builder;
  trunk.frame.col(2) += manner.stoop * builder.frame.col(0);
  trunk.origin_m -= kHipM * manner.stoop * builder.frame.col(0);
  trunk.Upright(Form::kBall, {0.01F, 0, 1.625F}, {0.2F * manner.head_scale, 0.17F * manner.head_scale, 0.25F},
                head);
  trunk.Upright(Form::kBall, {0, 0, 1.39F}, {0.24F, 0.48F, 0.26F}, jacket);
  trunk.Upright(Form::kCylinder, {0, 0, 1.11F}, {0.28F, 0.37F, 0.56F}, jacket);
  for (const float side : {-1.F, 1.F}) {
    const float swing_rad = 0.42F * vigour * side * std::sin(phase_rad);
    // A knee bends while its leg comes forward.
    const float bend_rad = 0.8F * vigour * std::max(0.F, side * std::cos(phase_rad));
    const Vector3f hip(0, side * 0.095F, kHipM);
    const Vector3f apart(0, side * manner.feet_spread_m / 2, 0);
    const Vector3f knee = hip + hanging(0.43F, swing_rad + side * manner.stance_rad + bend_rad / 4) + apart;
    const Vector3f ankle = knee + hanging(0.43F, swing_rad - bend_rad * 3 / 4) + apart;
    builder.Rod(hip, knee, 0.085F, trousers);
    builder.Rod(knee, ankle, 0.06F, trousers);
    builder.Upright(Form::kBall, ankle + Vector3f(0.03F, 0, 0), {0.24F, 0.1F, 0.1F}, trousers);

    const Vector3f shoulder(0, side * 0.21F, 1.41F);
    const Manner::Arm& arm = manner.arms[side > 0 ? 1 : 0];
    const Vector3f elbow =
        shoulder + hanging(0.31F, arm.raised_rad - 0.8F * swing_rad) + Vector3f(0, side * arm.spread_m, 0);
    trunk.Rod(shoulder, elbow, 0.05F, jacket);
    trunk.Rod(elbow, elbow + hanging(0.35F, arm.bent_rad + 0.1F + 0.3F * vigour - swing_rad), 0.04F, jacket);
  }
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

}  // namespace

Appearance ChooseAppearance(const SceneObject& object, Dice& dice) {
  const Usual usual = UsualFor(object.shape);
  const Vector3f given(object.length_m, object.width_m, object.height_m);
  Vector3f otherwise = usual.size_m;
  if (IsArticulated(object.shape) && given.z() > 0) otherwise *= given.z() / otherwise.z();
  if (object.shape == Shape::kLyingPerson && given.x() > 0) otherwise *= given.x() / otherwise.x();
  const float reflectivity = dice.Uniform(usual.least_reflectivity, usual.most_reflectivity);
  return {.shape = object.shape,
          .size_m = (given.array() > 0).select(given, otherwise),
          .reflectivity = object.reflectivity > 0 ? object.reflectivity : reflectivity,
          .lower_reflectivity = dice.Uniform(0.05F, 0.4F),
          .stride_phase_rad = dice.Uniform(0, kFullTurn<float>),
          .variant = object.variant};
}

float SwingReachM(const Appearance& looks) {
  if (looks.shape != Shape::kPerson) return 0;
  return (looks.variant == 0 ? 0.25F : 0.4F) * looks.size_m.z();
}

void BuildBody(const Appearance& looks, double travelled_m, float speed_mps, Body& body) {
  body.solids.clear();
  body.bounds_m.setEmpty();
  const Vector3f usual = UsualFor(looks.shape).size_m;
  const Vector3f scale = looks.size_m.cwiseQuotient(usual);
  const BodyBuilder builder{.body = body, .frame = scale.asDiagonal()};
  const Material main{.reflectivity = looks.reflectivity};
  const Material paint{.reflectivity = looks.reflectivity, .gloss = std::max(0.F, 1 - looks.reflectivity)};
  switch (looks.shape) {
    case Shape::kBox:
      return builder.Upright(Form::kCube, {0, 0, usual.z() / 2}, usual, main);
    case Shape::kPole:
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
      return SculptPerson(builder, looks, CyclePhase(looks, travelled_m, 0.83 * looks.size_m.z()),
                          std::min(speed_mps / 1.4F, 1.2F), scale.z() / scale.x());
    case Shape::kLyingPerson: {
      Matrix3f on_the_back;
      on_the_back << Vector3f::UnitZ(), -Vector3f::UnitY(), Vector3f::UnitX();
      const Vector3f feet_m(-looks.size_m.x() / 2, 0, looks.size_m.z() * 0.46F);
      return SculptPerson({body, builder.frame * on_the_back, feet_m}, looks, 0, 0, 1);
    }
    case Shape::kCyclist:
      return SculptCyclist(builder, looks, CyclePhase(looks, travelled_m, 4.5));
    case Shape::kCar:
      return looks.variant == 0 ? SculptCar(builder, paint) : SculptStyledCar(builder, paint, looks.variant);
    case Shape::kVan:
      return SculptVan(builder, paint);
    case Shape::kTruck:
      return SculptTruck(builder, paint);
  }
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
