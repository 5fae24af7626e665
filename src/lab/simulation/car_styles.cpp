#include "lab/simulation/car_styles.hpp"

namespace lookout {
namespace {

constexpr float kCarEndM = 2.2F;
constexpr float kCarWidthM = 1.8F;
constexpr float kCarRoofM = 1.48F;

// Where the cabin meets the body, and how far its ends lean inwards on the way up to the roof.
struct Cabin {
  float rear_m;
  float rear_lean_m;
  float front_m;
  float front_lean_m;
};

Cabin AnyCabin(Dice& dice) {
  const float style = dice.Uniform();
  if (style < 0.3F) {  // A saloon.
    return {dice.Uniform(-1.8F, -1.5F), dice.Uniform(0.5F, 0.8F), dice.Uniform(0.9F, 1.25F),
            dice.Uniform(0.6F, 0.9F)};
  }
  if (style < 0.65F) {  // A hatchback.
    return {-2.08F, dice.Uniform(0.3F, 0.7F), dice.Uniform(1, 1.5F), dice.Uniform(0.65F, 1)};
  }
  if (style < 0.94F) {  // An estate, an off-roader or a minibus.
    return {-2.12F, dice.Uniform(0.05F, 0.3F), dice.Uniform(0.9F, 1.75F), dice.Uniform(0.4F, 0.8F)};
  }
  return {dice.Uniform(-0.8F, -0.4F), 0.08F, dice.Uniform(1, 1.3F), 0.5F};  // A pickup.
}

// A layer of the body, whose ends are rounded when seen from above.
void SculptDeck(const BodyBuilder& builder, const Eigen::AlignedBox2f& side_m, float width_m, float bulge_m,
                const Material& paint) {
  const float rear_m = side_m.min().x() + bulge_m;
  const float front_m = side_m.max().x() - bulge_m;
  builder.Block(rear_m, front_m, width_m, side_m.min().y(), side_m.max().y(), paint);
  for (const float x_m : {rear_m, front_m}) {
    builder.Upright(Form::kCylinder, {x_m, 0, side_m.center().y()},
                    {2 * bulge_m, width_m, side_m.sizes().y()}, paint);
  }
}

void SculptCabin(const BodyBuilder& builder, const Cabin& cabin, float waist_m, const Material& paint,
                 Dice& dice) {
  constexpr float kEavesM = kCarRoofM - 0.09F;
  // From nearly clear to coated against infrared, and mostly mirroring the beam away.
  const Material glass{
      .reflectivity = dice.Uniform(0.003F, 0.04F), .transparency = dice.Uniform(0.3F, 0.98F), .gloss = 1};
  const float roof_width_m = dice.Uniform(1.15F, 1.5F);
  const float roof_rear_m = cabin.rear_m + cabin.rear_lean_m;
  const float roof_front_m = cabin.front_m - cabin.front_lean_m;
  const float middle_m = (roof_rear_m + roof_front_m) / 2;
  const float glass_width_m = (roof_width_m + 1.6F) / 2;
  builder.Block(cabin.rear_m, middle_m, glass_width_m, waist_m, kEavesM, glass, cabin.rear_lean_m);
  builder.Block(middle_m, cabin.front_m, glass_width_m, waist_m, kEavesM, glass, -cabin.front_lean_m);
  builder.Block(roof_rear_m, roof_front_m, roof_width_m, kEavesM - 0.03F, kEavesM + 0.03F, paint);
  builder.Upright(Form::kBall, {middle_m, 0, kEavesM},
                  {1.2F * (roof_front_m - roof_rear_m), roof_width_m, 0.18F}, paint);
  const float rear_pillar_m = dice.Uniform(0.06F, 0.13F);
  for (const float side : {-1.F, 1.F}) {
    const auto pillar = [&](float foot_m, float head_m, float radius_m) {
      builder.Rod({foot_m, side * (0.85F - radius_m), waist_m - 0.05F},
                  {head_m, side * (roof_width_m / 2 - radius_m / 2), kEavesM}, radius_m, paint);
    };
    pillar(cabin.front_m - 0.1F, roof_front_m, 0.045F);
    pillar(middle_m + 0.1F, middle_m, 0.06F);
    pillar(cabin.rear_m + 0.2F, roof_rear_m + 0.1F, rear_pillar_m);
    builder.Upright(Form::kBall, {cabin.front_m - 0.35F, side * 0.93F, waist_m + 0.06F}, {0.1F, 0.2F, 0.13F},
                    paint);  // A mirror.
    for (const float seat_m : {roof_front_m - 0.6F, std::max(roof_front_m - 1.5F, roof_rear_m)}) {
      builder.Block(seat_m, seat_m + 0.15F, 0.32F, waist_m, waist_m + 0.27F, kRubber, -0.08F, side * 0.36F);
    }
  }
}

}  // namespace

void SculptStyledCar(const BodyBuilder& builder, const Material& paint, std::uint32_t variant) {
  using Eigen::Vector2f;
  Dice dice(variant, 0);
  const Cabin cabin = AnyCabin(dice);
  const float sill_m = dice.Uniform(0.17F, 0.33F);
  const float bumper_m = dice.Uniform(0.5F, 0.64F);
  const float waist_m = dice.Uniform(0.85F, 1.06F);
  const float nose_m = waist_m - dice.Uniform(0.08F, 0.3F);
  const float bulge_m = dice.Uniform(0.15F, 0.55F);
  const float inset_m = dice.Uniform(0.03F, 0.13F);
  SculptDeck(builder, {Vector2f(-kCarEndM, sill_m), Vector2f(kCarEndM, bumper_m)}, kCarWidthM, bulge_m,
             paint);
  SculptDeck(builder, {Vector2f(inset_m - kCarEndM, 0.5F), Vector2f(kCarEndM - inset_m, nose_m)}, 1.77F,
             bulge_m, paint);
  SculptDeck(builder, {Vector2f(1.3F * inset_m - kCarEndM, nose_m), Vector2f(cabin.front_m + 0.1F, waist_m)},
             1.7F, 0.7F * bulge_m, paint);
  builder.Upright(Form::kBall, {cabin.front_m, 0, nose_m - 0.05F},
                  {2 * (kCarEndM - inset_m - cabin.front_m), 1.74F, 2 * (waist_m - nose_m + 0.05F)},
                  paint);  // The bonnet.
  SculptCabin(builder, cabin, waist_m, paint, dice);
  builder.Block(-kCarEndM, kCarEndM, 0.52F, 0.4F, 0.5F, kNumberPlate);
  for (const float x_m : {-1.3F, 1.38F}) builder.Axle(x_m, 1.55F, 0.32F);
}

}  // namespace lookout
