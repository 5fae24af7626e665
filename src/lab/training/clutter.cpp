#include <array>
#include <cmath>

#include "lab/training/things.hpp"

namespace lookout {
namespace {

using PartsMaker = Parts (*)(SceneDice&);

Shape BoxOrDrum(SceneDice& dice) { return dice.Chance(0.5F) ? Shape::kBox : Shape::kPole; }

void AddLegs(Parts& parts, float length_m, float width_m, float height_m) {
  for (const float x : {-0.45F, 0.45F}) {
    for (const float y : {-0.45F, 0.45F}) {
      parts.push_back(Part(Shape::kPole, {0.04F, 0.04F, height_m}, {x * length_m, y * width_m}));
    }
  }
}

Parts Post(SceneDice& dice) {
  const float diameter_m = dice.Scale(0.05F, 0.7F);
  return {Part(BoxOrDrum(dice), {diameter_m, diameter_m, dice.Scale(0.7F, 5)})};
}

Parts Signpost(SceneDice& dice) {
  return {Part(Shape::kSign, {0.08F, dice.Uniform(0.25F, 0.9F), dice.Uniform(1, 3.2F)})};
}

// A parking meter, a letter box, a bin on a lamp post, a floor lamp.
Parts BoxOnPost(SceneDice& dice) {
  const float lift_m = dice.Uniform(0.4F, 1.5F);
  const float stem_m = dice.Uniform(0.05F, 0.16F);
  const Shape shape = BoxOrDrum(dice);
  return {Part(Shape::kPole, {stem_m, stem_m, dice.Chance(0.7F) ? lift_m : dice.Uniform(2, 4)}),
          Part(shape, {dice.Scale(0.05F, 0.45F), dice.Uniform(0.2F, 0.7F), dice.Uniform(0.25F, 0.8F)},
               {.lift_m = lift_m})};
}

// A bin, a barrel, a cabinet, a board.
Parts Upright(SceneDice& dice) {
  const Shape shape = BoxOrDrum(dice);
  return {Part(shape, {dice.Uniform(0.1F, 0.8F), dice.Uniform(0.35F, 1.3F), dice.Uniform(0.6F, 2.2F)})};
}

// A skip, a shed, a kiosk, a machine.
Parts Block(SceneDice& dice) {
  return {Part(Shape::kBox, {dice.Uniform(1.2F, 6), dice.Uniform(0.7F, 2.5F), dice.Uniform(0.6F, 3)})};
}

Parts Shrub(SceneDice& dice) {
  const float width_m = dice.Scale(0.4F, 3);
  return {Part(Shape::kBush, {width_m * dice.Uniform(1, 1.8F), width_m, dice.Uniform(0.6F, 2.5F)})};
}

Parts Thicket(SceneDice& dice) {
  const float size_m = dice.Scale(0.4F, 2);
  Parts parts;
  for (int i = dice.Count(2, 5); i > 0; --i) {
    const PartSize size{size_m * dice.Uniform(0.5F, 1.4F), size_m * dice.Uniform(0.5F, 1.4F),
                        dice.Uniform(0.4F, 1.6F)};
    parts.push_back(Part(Shape::kBush, size,
                         {size_m * dice.Uniform(-0.9F, 0.9F), size_m * dice.Uniform(-0.4F, 0.4F),
                          dice.Chance(0.6F) ? 0 : dice.Uniform(0, 1.2F)}));
  }
  return parts;
}

Parts StreetTree(SceneDice& dice) {
  const float height_m = dice.Scale(2, 12);
  const float crown_m = height_m * dice.Uniform(0.35F, 0.7F);
  Parts parts{Part(Shape::kTree, {crown_m, crown_m, height_m})};
  if (dice.Chance(0.3F)) parts.push_back(Part(Shape::kBush, {0.7F, 0.7F, dice.Uniform(0.4F, 1.5F)}));
  return parts;
}

// A sapling, a stake or a bollard, among weeds.
Parts Stalk(SceneDice& dice) {
  const float height_m = dice.Uniform(0.9F, 2.2F);
  const float stem_m = dice.Scale(0.03F, 0.25F);
  Parts parts{Part(Shape::kPole, {stem_m, stem_m, height_m})};
  for (int i = dice.Count(1, 4); i > 0; --i) {
    const float tuft_m = dice.Uniform(0.15F, 0.5F);
    parts.push_back(
        Part(Shape::kBush, {tuft_m, tuft_m, dice.Uniform(0.3F, 0.9F)},
             {dice.Uniform(-0.25F, 0.25F), dice.Uniform(-0.25F, 0.25F), dice.Uniform(0, height_m - 0.5F)}));
  }
  return parts;
}

// Round, and wider at some heights than at others: a furled parasol, a clipped conifer, an ornate post, a
// heater.
Parts Spindle(SceneDice& dice) {
  const int drums = dice.Count(3, 7);
  const float drum_m = dice.Uniform(1.1F, 2.6F) / static_cast<float>(drums);
  const int widest = dice.Count(0, drums - 2);
  const float widest_m = dice.Uniform(0.2F, 0.6F);
  const float stem_m = dice.Scale(0.05F, widest_m);
  const float tip_m = dice.Uniform(0.05F, 0.2F);
  Parts parts;
  for (int i = 0; i < drums; ++i) {
    const float taper = static_cast<float>(i - widest) / static_cast<float>(drums - 1 - widest);
    const float diameter_m =
        (i < widest ? stem_m : std::lerp(widest_m, tip_m, taper)) * dice.Uniform(0.9F, 1.1F);
    parts.push_back(
        Part(Shape::kPole, {diameter_m, diameter_m, drum_m}, {.lift_m = drum_m * static_cast<float>(i)}));
  }
  return parts;
}

Parts PottedPlant(SceneDice& dice) {
  const float pot_m = dice.Uniform(0.3F, 0.7F);
  const float crown_m = dice.Uniform(0.35F, 1);
  return {Part(Shape::kPole, {pot_m, pot_m, pot_m}),
          Part(Shape::kBush, {crown_m, crown_m, dice.Uniform(0.5F, 1.5F)}, {.lift_m = 0.9F * pot_m})};
}

// Stands for all that has no maker here: loads, trolleys, machines, heaps.
Parts Jumble(SceneDice& dice) {
  const float size_m = dice.Scale(0.3F, 2.2F);
  const float height_m = dice.Uniform(0.7F, 2.2F);
  Parts parts;
  for (int i = dice.Count(3, 8); i > 0; --i) {
    const Shape shape = dice.Chance(0.15F) ? Shape::kBush : BoxOrDrum(dice);
    const PartSize size{size_m * dice.Scale(0.1F, 1.2F), size_m * dice.Scale(0.1F, 0.8F),
                        height_m * dice.Uniform(0.15F, 0.8F)};
    parts.push_back(
        Part(shape, size,
             {size_m * dice.Uniform(-0.7F, 0.7F), size_m * dice.Uniform(-0.35F, 0.35F),
              parts.empty() ? 0 : dice.Uniform(0, height_m - size.height_m), dice.Uniform(0, 3)}));
  }
  return parts;
}

Parts Seat(SceneDice& dice, float width_m) {
  Parts parts{
      Part(Shape::kBox, {0.48F, width_m, dice.Scale(0.05F, 0.3F)}, {.lift_m = 0.4F}),
      Part(Shape::kBox, {dice.Scale(0.04F, 0.2F), width_m, dice.Uniform(0.3F, 0.75F)}, {-0.25F, 0, 0.52F})};
  AddLegs(parts, 0.48F, width_m, 0.4F);
  return parts;
}

Parts Chair(SceneDice& dice) { return Seat(dice, dice.Uniform(0.4F, 0.6F)); }
Parts Bench(SceneDice& dice) { return Seat(dice, dice.Uniform(1.2F, 2.4F)); }

Parts Desk(SceneDice& dice) {
  const float length_m = dice.Uniform(0.7F, 3);
  const float width_m = dice.Uniform(0.6F, 1.5F);
  Parts parts{Part(Shape::kBox, {length_m, width_m, 0.05F}, {.lift_m = 0.7F})};
  AddLegs(parts, length_m, width_m, 0.7F);
  if (dice.Chance(0.5F)) parts.push_back(Part(Shape::kBox, {0.42F, 0.6F, 0.65F}, {0.3F * length_m}));
  for (int i = dice.Count(0, 4); i > 0; --i) {
    const PartSize size{dice.Uniform(0.2F, 0.65F), dice.Scale(0.04F, 0.4F), dice.Uniform(0.15F, 0.55F)};
    parts.push_back(Part(Shape::kBox, size,
                         {length_m * dice.Uniform(-0.4F, 0.4F), width_m * dice.Uniform(-0.3F, 0.3F), 0.75F,
                          dice.Uniform(-0.5F, 0.5F)}));
  }
  return parts;
}

Parts Shelves(SceneDice& dice) {
  const float length_m = dice.Uniform(0.6F, 3);
  const float width_m = dice.Uniform(0.3F, 0.9F);
  const int levels = dice.Count(2, 5);
  constexpr float kLevelM = 0.45F;
  Parts parts;
  AddLegs(parts, length_m, width_m, kLevelM * static_cast<float>(levels));
  for (int level = 0; level < levels; ++level) {
    const float lift_m = 0.1F + kLevelM * static_cast<float>(level);
    parts.push_back(Part(Shape::kBox, {length_m, width_m, 0.03F}, {.lift_m = lift_m}));
    const PartSize load{length_m * dice.Uniform(0.2F, 0.7F), 0.8F * width_m, dice.Uniform(0.15F, 0.4F)};
    parts.push_back(Part(Shape::kBox, load, {length_m * dice.Uniform(-0.2F, 0.2F), 0, lift_m}));
  }
  return parts;
}

// Nobody sits on them.
Parts ParkedBicycles(SceneDice& dice) {
  Parts parts;
  for (int i = dice.Count(1, 3); i > 0; --i) {
    const float y_m = 0.55F * static_cast<float>(i - 1);
    for (const float x_m : {-0.53F, 0.53F}) {
      parts.push_back(Part(Shape::kBush, {0.7F, 0.12F, 0.7F}, {x_m, y_m}));
      parts.push_back(Part(Shape::kPole, {0.06F, 0.06F, 0.7F}, {0.6F * x_m, y_m, 0.3F}));
    }
    parts.push_back(Part(Shape::kBox, {0.9F, 0.06F, 0.07F}, {0, y_m, 0.7F}));
    parts.push_back(Part(Shape::kBox, {0.06F, 0.55F, 0.06F}, {0.35F, y_m, 1}));
  }
  return parts;
}

template <std::size_t Count>
Thing OneOf(SceneDice& dice, const std::array<PartsMaker, Count>& makers) {
  return {.parts = makers[dice.Count(0, Count - 1)](dice)};
}

}  // namespace

Thing RandomStreetClutter(SceneDice& dice) {
  return OneOf(
      dice, std::array{Post,   Post,   Stalk, Stalk,          Signpost, BoxOnPost,  Upright,    Upright,
                       Block,  Shrub,  Shrub, Thicket,        Thicket,  StreetTree, StreetTree, PottedPlant,
                       Jumble, Jumble, Bench, ParkedBicycles, Spindle,  Spindle});
}

Thing RandomFurniture(SceneDice& dice) {
  return OneOf(dice, std::array{Post, BoxOnPost, Upright, Upright, PottedPlant, Jumble, Jumble, Chair, Chair,
                                Bench, Desk, Desk, Shelves, Spindle});
}

}  // namespace lookout
