#include "simulation/body.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/angles.hpp"

namespace lookout {
namespace {

using Eigen::Matrix3f, Eigen::Vector3f;

constexpr Material kSkin{.reflectivity = 0.25F};
constexpr Material kRubber{.reflectivity = 0.04F};
constexpr Material kSteel{.reflectivity = 0.3F};
constexpr Material kGlass{.reflectivity = 0.05F, .transparency = 0.7F, .gloss = 1};
constexpr Material kSpokes{.reflectivity = 0.15F, .transparency = 0.6F};
constexpr Material kNumberPlate{.reflectivity = 2};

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

// Adds solids to a body. Shapes are drawn at their usual size, and `frame` takes them to the real one.
struct Sculptor {
  Body& body;
  Matrix3f frame;
  Vector3f origin_m = Vector3f::Zero();

  void Add(Form form, const Vector3f& centre, const Matrix3f& half_axes, const Material& material) const {
    const Matrix3f axes = frame * half_axes;
    Vector3f half = axes.cwiseAbs().rowwise().sum();
    if (form == Form::kBall) half = axes.rowwise().norm();
    if (form == Form::kCylinder) half = axes.leftCols<2>().rowwise().norm() + axes.col(2).cwiseAbs();
    const Vector3f centre_m = frame * centre + origin_m;
    body.solids.push_back({form, centre_m, half, axes.inverse(), material});
    body.bounds_m.extend(centre_m - half).extend(centre_m + half);
  }

  void Upright(Form form, const Vector3f& centre, const Vector3f& size, const Material& material) const {
    Add(form, centre, (size / 2).asDiagonal(), material);
  }

  // A box across the middle, whose underside spans `rear` to `front` and whose top is `lean` further forward.
  void Block(float rear, float front, float width, float bottom, float top, const Material& material,
             float lean = 0, float y = 0) const {
    Matrix3f axes = (Vector3f(front - rear, width, top - bottom) / 2).asDiagonal();
    axes(0, 2) = lean / 2;
    Add(Form::kCube, {(rear + front + lean) / 2, y, (bottom + top) / 2}, axes, material);
  }

  // Between two points that are not side by side.
  void Rod(const Vector3f& from, const Vector3f& to, float radius, const Material& material) const {
    const Vector3f half = (to - from) / 2;
    Matrix3f axes;
    axes << half.cross(Vector3f::UnitY()).normalized() * radius, Vector3f::UnitY() * radius, half;
    Add(Form::kCylinder, from + half, axes, material);
  }

  void Wheel(float x, float y, float radius, float width, const Material& material) const {
    Matrix3f axes;
    axes << Vector3f::UnitX() * radius, Vector3f::UnitZ() * radius, Vector3f::UnitY() * width / 2;
    Add(Form::kCylinder, {x, y, radius}, axes, material);
  }

  void Axle(float x, float track, float radius) const {
    for (const float side : {-1.F, 1.F}) Wheel(x, side * track / 2, radius, 0.24F, kRubber);
  }
};

// The angle of a cycle that repeats every `period_m`.
float CyclePhase(const Looks& looks, double travelled_m, double period_m) {
  return looks.stride_phase_rad + static_cast<float>(WrapAngle(kFullTurn<double> * travelled_m / period_m));
}

// `vigour` is 0 at rest and 1 at a brisk walk. `reach` keeps the stride to the height, whatever the girth.
void SculptPerson(const Sculptor& sculptor, const Looks& looks, float phase_rad, float vigour, float reach) {
  const Material jacket{.reflectivity = looks.reflectivity};
  const Material trousers{.reflectivity = looks.lower_reflectivity};
  const auto hanging = [&](float length, float angle_rad) {
    return Vector3f(reach * length * std::sin(angle_rad), 0, -length * std::cos(angle_rad));
  };
  sculptor.Upright(Form::kBall, {0.01F, 0, 1.625F}, {0.2F, 0.17F, 0.25F}, kSkin);
  sculptor.Upright(Form::kBall, {0, 0, 1.39F}, {0.24F, 0.48F, 0.26F}, jacket);
  sculptor.Upright(Form::kCylinder, {0, 0, 1.11F}, {0.28F, 0.37F, 0.56F}, jacket);
  for (const float side : {-1.F, 1.F}) {
    const float swing_rad = 0.42F * vigour * side * std::sin(phase_rad);
    // A knee bends while its leg comes forward.
    const float bend_rad = 0.8F * vigour * std::max(0.F, side * std::cos(phase_rad));
    const Vector3f hip(0, side * 0.095F, 0.91F);
    const Vector3f knee = hip + hanging(0.43F, swing_rad + bend_rad / 4);
    const Vector3f ankle = knee + hanging(0.43F, swing_rad - bend_rad * 3 / 4);
    sculptor.Rod(hip, knee, 0.085F, trousers);
    sculptor.Rod(knee, ankle, 0.06F, trousers);
    sculptor.Upright(Form::kBall, ankle + Vector3f(0.03F, 0, 0), {0.24F, 0.1F, 0.1F}, trousers);

    const Vector3f shoulder(0, side * 0.21F, 1.41F);
    const Vector3f elbow = shoulder + hanging(0.31F, -0.8F * swing_rad);
    sculptor.Rod(shoulder, elbow, 0.05F, jacket);
    sculptor.Rod(elbow, elbow + hanging(0.35F, 0.1F + 0.3F * vigour - swing_rad), 0.04F, jacket);
  }
}

void SculptCyclist(const Sculptor& sculptor, const Looks& looks, float crank_rad) {
  const Material jacket{.reflectivity = looks.reflectivity};
  const Material trousers{.reflectivity = looks.lower_reflectivity};
  const Vector3f crank(-0.1F, 0, 0.29F);
  const Vector3f saddle(-0.27F, 0, 0.97F);
  const Vector3f neck(0.05F, 0, 1.46F);
  const Vector3f stem(0.38F, 0, 1.02F);
  for (const float x : {-0.535F, 0.535F}) sculptor.Wheel(x, 0, 0.34F, 0.05F, kSpokes);
  sculptor.Rod(crank, saddle, 0.025F, kSteel);
  sculptor.Rod(crank, stem, 0.03F, kSteel);
  sculptor.Rod(stem, {0.535F, 0, 0.34F}, 0.03F, kSteel);
  sculptor.Upright(Form::kCube, stem, {0.04F, 0.58F, 0.04F}, kSteel);

  Matrix3f torso;
  torso << Vector3f(0.11F, 0, -0.07F), Vector3f(0, 0.2F, 0), (neck - saddle) / 2;
  sculptor.Add(Form::kCylinder, (saddle + neck) / 2, torso, jacket);
  sculptor.Upright(Form::kBall, {0.12F, 0, 1.595F}, {0.23F, 0.19F, 0.25F}, kSkin);
  for (const float side : {-1.F, 1.F}) {
    const Vector3f out(0, side * 0.12F, 0);
    const Vector3f pedal = crank + side * 0.17F * Vector3f(std::sin(crank_rad), 0, std::cos(crank_rad));
    const Vector3f half_leg = (pedal - saddle) / 2;
    const float knee_out = std::sqrt(0.45F * 0.45F - half_leg.squaredNorm());
    const Vector3f knee = saddle + half_leg + knee_out * half_leg.cross(Vector3f::UnitY()).normalized();
    sculptor.Rod(saddle + out, knee + out, 0.08F, trousers);
    sculptor.Rod(knee + out, pedal + out, 0.055F, trousers);
    sculptor.Rod(neck + 1.7F * out, stem + 2 * out, 0.045F, jacket);
  }
}

void SculptCar(const Sculptor& sculptor, const Material& paint) {
  sculptor.Block(-2.19F, 2.19F, 1.66F, 0.22F, 0.62F, paint);
  sculptor.Block(-2.0F, 1.95F, 1.8F, 0.3F, 0.8F, paint);
  sculptor.Block(-2.12F, 1.15F, 1.74F, 0.6F, 0.97F, paint);
  sculptor.Upright(Form::kBall, {1.1F, 0, 0.66F}, {2.15F, 1.76F, 0.66F}, paint);
  sculptor.Block(-0.3F, 1.1F, 1.56F, 0.97F, 1.43F, kGlass, -0.75F);
  sculptor.Block(-1.85F, -0.3F, 1.55F, 0.97F, 1.43F, kGlass, 0.5F);
  sculptor.Block(-1.35F, 0.36F, 1.42F, 1.41F, 1.48F, paint);
  for (const float side : {-1.F, 1.F}) {
    sculptor.Block(1.0F, 1.12F, 0.08F, 0.97F, 1.43F, paint, -0.75F, side * 0.75F);
    sculptor.Block(-0.42F, -0.28F, 0.08F, 0.97F, 1.43F, paint, 0, side * 0.75F);
    sculptor.Block(-1.87F, -1.6F, 0.08F, 0.97F, 1.43F, paint, 0.5F, side * 0.75F);
    sculptor.Block(-0.35F, -0.18F, 0.34F, 0.97F, 1.3F, kRubber, -0.08F, side * 0.38F);  // A seat.
  }
  sculptor.Block(-2.2F, 2.2F, 0.52F, 0.42F, 0.53F, kNumberPlate);
  for (const float x : {-1.3F, 1.38F}) sculptor.Axle(x, 1.55F, 0.32F);
}

void SculptVan(const Sculptor& sculptor, const Material& paint) {
  sculptor.Block(-2.64F, 2.64F, 1.88F, 0.28F, 0.85F, paint);
  sculptor.Block(-2.6F, 2.4F, 2, 0.35F, 1.3F, paint);
  sculptor.Block(-2.6F, 0.8F, 1.92F, 1.3F, 2.3F, paint);
  sculptor.Block(0.8F, 2.0F, 1.8F, 1.3F, 2.0F, kGlass, -0.65F);
  sculptor.Block(0.8F, 1.4F, 1.8F, 2.0F, 2.28F, paint, -0.3F);
  sculptor.Block(-2.65F, 2.65F, 0.52F, 0.5F, 0.61F, kNumberPlate);
  for (const float x : {-1.55F, 1.75F}) sculptor.Axle(x, 1.75F, 0.35F);
}

void SculptTruck(const Sculptor& sculptor, const Material& paint) {
  sculptor.Block(-4.25F, 2.1F, 2.5F, 1.1F, 3.4F, paint);
  sculptor.Block(-4.1F, 2.3F, 1.1F, 0.45F, 1.1F, kRubber);
  sculptor.Block(2.3F, 4.24F, 2.35F, 0.4F, 1.85F, paint);
  sculptor.Block(3.1F, 4.2F, 2.25F, 1.85F, 2.6F, kGlass, -0.15F);
  sculptor.Block(2.3F, 3.1F, 2.3F, 1.85F, 2.6F, paint);
  sculptor.Block(2.3F, 4.05F, 2.3F, 2.6F, 2.85F, paint);
  sculptor.Block(-4.25F, 4.25F, 0.52F, 0.55F, 0.66F, kNumberPlate);
  for (const float x : {-2.3F, 3.0F}) sculptor.Axle(x, 2.2F, 0.5F);
}

// Overlapping lobes, so that the outline is lumpy. It fills `size`, standing on `bottom`.
void SculptFoliage(const Sculptor& sculptor, const Looks& looks, float bottom, const Vector3f& size,
                   float free_path_m) {
  const Material leaves{.reflectivity = looks.reflectivity, .free_path_m = free_path_m};
  const Vector3f centre(0, 0, bottom + size.z() / 2);
  sculptor.Upright(Form::kBall, centre, size.cwiseProduct(Vector3f(0.75F, 0.75F, 1)), leaves);
  for (const float third : {0.F, 1.F, 2.F}) {
    const float angle_rad = looks.stride_phase_rad + third * kFullTurn<float> / 3;
    const Vector3f out(std::cos(angle_rad), std::sin(angle_rad), 0.5F * third - 0.8F);
    sculptor.Upright(Form::kBall, centre + 0.2F * size.cwiseProduct(out), 0.6F * size, leaves);
  }
}

}  // namespace

Looks ChooseLooks(const SceneObject& object, Dice& dice) {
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
          .stride_phase_rad = dice.Uniform(0, kFullTurn<float>)};
}

float SwingReachM(const Looks& looks) { return looks.shape == Shape::kPerson ? 0.25F * looks.size_m.z() : 0; }

void BuildBody(const Looks& looks, double travelled_m, float speed_mps, Body& body) {
  body.solids.clear();
  body.bounds_m.setEmpty();
  const Vector3f usual = UsualFor(looks.shape).size_m;
  const Vector3f scale = looks.size_m.cwiseQuotient(usual);
  const Sculptor sculptor{.body = body, .frame = scale.asDiagonal()};
  const Material main{.reflectivity = looks.reflectivity};
  const Material paint{.reflectivity = looks.reflectivity, .gloss = std::max(0.F, 1 - looks.reflectivity)};
  switch (looks.shape) {
    case Shape::kBox:
      return sculptor.Upright(Form::kCube, {0, 0, usual.z() / 2}, usual, main);
    case Shape::kPole:
      return sculptor.Upright(Form::kCylinder, {0, 0, usual.z() / 2}, usual, main);
    case Shape::kSign:
      sculptor.Upright(Form::kCylinder, {-0.01F, 0, 1.3F}, {0.06F, 0.06F, 2.6F}, kSteel);
      return sculptor.Block(0.02F, 0.04F, 0.6F, 2, 2.6F, main);
    case Shape::kTree:
      sculptor.Upright(Form::kCylinder, {0, 0, 2.2F}, {0.35F, 0.35F, 4.4F}, {looks.lower_reflectivity});
      return SculptFoliage(sculptor, looks, 2.4F, {4, 4, 4.6F}, 1.2F);
    case Shape::kBush:
      return SculptFoliage(sculptor, looks, 0, usual, 0.25F);
    case Shape::kPerson:
      // Two steps cover about 0.83 of a walker's height.
      return SculptPerson(sculptor, looks, CyclePhase(looks, travelled_m, 0.83 * looks.size_m.z()),
                          std::min(speed_mps / 1.4F, 1.2F), scale.z() / scale.x());
    case Shape::kLyingPerson: {
      Matrix3f on_the_back;
      on_the_back << Vector3f::UnitZ(), -Vector3f::UnitY(), Vector3f::UnitX();
      const Vector3f feet_m(-looks.size_m.x() / 2, 0, looks.size_m.z() * 0.46F);
      return SculptPerson({body, sculptor.frame * on_the_back, feet_m}, looks, 0, 0, 1);
    }
    case Shape::kCyclist:
      return SculptCyclist(sculptor, looks, CyclePhase(looks, travelled_m, 4.5));
    case Shape::kCar:
      return SculptCar(sculptor, paint);
    case Shape::kVan:
      return SculptVan(sculptor, paint);
    case Shape::kTruck:
      return SculptTruck(sculptor, paint);
  }
}

void BuildBody(const GroundPatch& patch, const Material& material, Body& body) {
  body = {};
  // A slab thick enough for all of its underside to be buried.
  const float thickness_m = patch.height_m + std::abs(patch.rise_m) + 0.1F;
  Matrix3f axes = (Vector3f(patch.length_m, patch.width_m, thickness_m) / 2).asDiagonal();
  axes(2, 0) = patch.rise_m / 2;
  const Sculptor sculptor{.body = body, .frame = Matrix3f::Identity()};
  sculptor.Add(Form::kCube, {0, 0, patch.height_m + (patch.rise_m - thickness_m) / 2}, axes, material);
}

}  // namespace lookout
