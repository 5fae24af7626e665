#include "lab/simulation/body_equipment.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

using Eigen::Vector3f;

constexpr float kRackUprightM = 0.09F;
constexpr float kRackLevelM = 1.5F;
constexpr float kRackBeamM = 0.12F;

BodyBuilder AtRealSize(Body& body) { return {.body = body, .frame = Eigen::Matrix3f::Identity()}; }

int SpansIn(float length_m, float usual_span_m) {
  return std::max(1, static_cast<int>(std::lround(length_m / usual_span_m)));
}

// Two places side by side, of which most hold a load on a pallet.
void LoadShelf(const BodyBuilder& builder, const Vector3f& middle_m, const Vector3f& room_m, Dice& dice) {
  constexpr float kFilled = 0.75F;
  constexpr float kPalletM = 0.144F;
  if (room_m.z() < 3 * kPalletM) return;
  for (const float side : {-1.F, 1.F}) {
    if (dice.Uniform() >= kFilled) continue;
    const float x_m = middle_m.x() + side * room_m.x() / 4;
    const float half_m = room_m.x() * dice.Uniform(0.16F, 0.23F);
    const float deck_m = middle_m.z() + kPalletM;
    const float top_m = deck_m + (room_m.z() - kPalletM) * dice.Uniform(0.35F, 0.92F);
    const float depth_m = room_m.y() * dice.Uniform(0.8F, 1);
    // From black film to white cartons.
    const Material wrapping{.reflectivity = dice.Uniform(0.06F, 0.7F)};
    builder.Block(x_m - half_m, x_m + half_m, room_m.y(), middle_m.z(), deck_m, {.reflectivity = 0.35F});
    builder.Block(x_m - half_m, x_m + half_m, depth_m, deck_m, top_m, wrapping);
  }
}

}  // namespace

void SculptPallet(const BodyBuilder& builder, const Material& wood) {
  builder.Block(-0.6F, 0.6F, 0.8F, 0.1F, 0.144F, wood);
  for (const float y : {-0.35F, 0.F, 0.35F}) {
    builder.Block(-0.6F, 0.6F, 0.1F, 0, 0.022F, wood, 0, y);
    for (const float x : {-0.53F, 0.F, 0.53F})
      builder.Block(x - 0.07F, x + 0.07F, 0.1F, 0.022F, 0.1F, wood, 0, y);
  }
}

void SculptForklift(const BodyBuilder& builder, const Material& paint, float fork_height) {
  constexpr Material kWornSteel{.reflectivity = 0.1F};
  const float carriage_top = fork_height + 0.5F;
  builder.Block(-1.7F, 0.25F, 1.1F, 0.15F, 1.05F, paint);
  builder.Block(-1.05F, -0.6F, 0.5F, 1.05F, 1.55F, kRubber);  // The seat.
  builder.Block(-1.2F, 0.2F, 1.05F, 2.14F, 2.2F, kWornSteel);
  builder.Block(0.42F, 0.5F, 1, fork_height, carriage_top, kWornSteel);
  for (const float side : {-1.F, 1.F}) {
    for (const float x : {-1.2F, 0.14F})
      builder.Block(x, x + 0.06F, 0.06F, 1.05F, 2.14F, kWornSteel, 0, side * 0.49F);
    builder.Block(0.28F, 0.42F, 0.1F, 0.1F, std::max(2.2F, carriage_top), kWornSteel, 0, side * 0.33F);
    builder.Block(0.5F, 1.7F, 0.12F, fork_height, fork_height + 0.045F, kWornSteel, 0, side * 0.3F);
  }
  for (const float x : {-1.3F, -0.05F}) builder.Axle(x, 0.91F, 0.28F);
}

void SculptLyingCylinder(const Appearance& looks, Body& body) {
  const Vector3f half_m = looks.size_m / 2;
  Eigen::Matrix3f axes;
  axes << Vector3f::UnitY() * half_m.y(), Vector3f::UnitZ() * half_m.z(), Vector3f::UnitX() * half_m.x();
  AtRealSize(body).Add(Form::kCylinder, {0, 0, half_m.z()}, axes, {.reflectivity = looks.reflectivity});
}

void SculptRack(const Appearance& looks, Body& body) {
  const BodyBuilder builder = AtRealSize(body);
  const Material paint{.reflectivity = looks.reflectivity};
  const Vector3f& size_m = looks.size_m;
  const float upright_m = std::min(kRackUprightM, size_m.head<2>().minCoeff() / 4);
  const int bays = SpansIn(size_m.x(), 2.7F);
  const float pitch_m = (size_m.x() - upright_m) / bays;
  const auto front_and_back = [&](float from_m, float to_m, float bottom_m, float top_m) {
    for (const float side : {-1.F, 1.F}) {
      builder.Block(from_m, to_m, upright_m, bottom_m, top_m, paint, 0, side * (size_m.y() - upright_m) / 2);
    }
  };
  Dice dice(looks.variant, 0);
  for (int bay = 0; bay < bays; ++bay) {
    const float from_m = bay * pitch_m - size_m.x() / 2 + upright_m;
    const float to_m = from_m + pitch_m - upright_m;
    front_and_back(from_m - upright_m, from_m, 0, size_m.z());
    if (bay + 1 == bays) front_and_back(to_m, to_m + upright_m, 0, size_m.z());
    for (int level = 0; level * kRackLevelM <= size_m.z(); ++level) {
      const float shelf_m = level * kRackLevelM;
      if (level > 0) front_and_back(from_m, to_m, shelf_m - kRackBeamM, shelf_m);
      const float headroom_m = std::min(kRackLevelM - kRackBeamM, size_m.z() - shelf_m);
      LoadShelf(builder, {(from_m + to_m) / 2, 0, shelf_m}, {to_m - from_m, size_m.y(), headroom_m}, dice);
    }
    body.block_run_ends.push_back(body.solids.size());
  }
}

void SculptChain(const Appearance& looks, Body& body) {
  constexpr int kPieces = 8;
  constexpr float kRadiusM = 0.012F;
  const BodyBuilder builder = AtRealSize(body);
  const Material main{.reflectivity = looks.reflectivity};
  const Vector3f& size_m = looks.size_m;
  for (const float end : {-1.F, 1.F}) {
    builder.Upright(Form::kCylinder, {end * size_m.x() / 2, 0, size_m.z() / 2},
                    {size_m.y(), size_m.y(), size_m.z()}, main);
  }
  const float sag_m = std::min(0.05F * size_m.x(), 0.3F * size_m.z());
  const auto joint = [&](int i) {
    const float out = 2.F * i / kPieces - 1;
    return Vector3f(out * size_m.x() / 2, 0, size_m.z() - kRadiusM - sag_m * (1 - out * out));
  };
  for (int i = 0; i < kPieces; ++i) builder.Rod(joint(i), joint(i + 1), kRadiusM, main);
}

void SculptMeshFence(const Appearance& looks, Body& body) {
  const BodyBuilder builder = AtRealSize(body);
  const Vector3f& size_m = looks.size_m;
  const float post_m = std::min(size_m.y(), size_m.x() / 4);
  const int panels = SpansIn(size_m.x(), 2.5F);
  for (int post = 0; post <= panels; ++post) {
    const float x_m = post * (size_m.x() - post_m) / panels - size_m.x() / 2;
    builder.Block(x_m, x_m + post_m, size_m.y(), 0, size_m.z(), kSteel);
  }
  // A beam is wider than a wire, so whether it answers is a matter of chance.
  builder.Block(-size_m.x() / 2, size_m.x() / 2, 0.005F, 0, size_m.z(),
                {.reflectivity = looks.reflectivity, .transparency = 0.8F});
}

void SculptPane(const Appearance& looks, Body& body) {
  // It answers surely within 5 degrees of its normal, and beyond 15 only from a speck of dirt.
  const Material pane{.reflectivity = looks.reflectivity,
                      .transparency = 0.99F,
                      .silent_facing = 0.966F,
                      .sure_facing = 0.996F};
  AtRealSize(body).Upright(Form::kCube, {0, 0, looks.size_m.z() / 2}, looks.size_m, pane);
}

}  // namespace lookout
