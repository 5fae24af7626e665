#include "lab/training/things.hpp"

namespace lookout {
namespace {

// Or a pushchair: a seat on wheels, a hood, and a handle at the height of the hands.
void AddPram(Parts& parts, SceneDice& dice) {
  const float length_m = dice.Uniform(0.55F, 0.9F);
  const float width_m = dice.Uniform(0.4F, 0.6F);
  const float handle_x_m = dice.Uniform(0.3F, 0.5F);
  const float x_m = handle_x_m + 0.15F + length_m / 2;
  parts.push_back(Part(Shape::kBush, {length_m, width_m, 0.4F}, {x_m}));  // Spokes and struts.
  parts.push_back(Part(Shape::kPole, {length_m, width_m, dice.Uniform(0.2F, 0.4F)}, {x_m, 0, 0.35F}));
  parts.push_back(
      Part(Shape::kPole, {0.35F, width_m, dice.Uniform(0.2F, 0.45F)}, {x_m - length_m / 3, 0, 0.6F}));
  parts.push_back(Part(Shape::kBox, {0.25F, width_m, 0.05F}, {handle_x_m, 0, 0.97F}));
}

}  // namespace

Thing RandomPedestrian(SceneDice& dice) {
  const bool is_child = dice.Chance(0.08F);
  const float height_m =
      is_child ? dice.Uniform(1.0F, 1.5F) : dice.Uniform(1.5F, 1.72F) + dice.Uniform(0, 0.25F);
  const float girth = height_m / 1.75F * dice.Uniform(0.8F, 1.25F);  // Coats included.
  Thing person{Kind::kPedestrian,
               {Part(Shape::kPerson, {girth * dice.Uniform(0.26F, 0.44F), girth * 0.52F, height_m})},
               dice.Chance(0.3F) ? 0 : dice.Uniform(0.5F, 2.0F)};
  if (dice.Chance(0.2F)) {  // A rucksack.
    person.parts.push_back(Part(Shape::kPole, {0.24F, 0.32F, 0.42F}, {-0.2F * girth, 0, 0.56F * height_m}));
  }
  if (dice.Chance(0.2F)) {  // A bag, in the hand or over the shoulder.
    person.parts.push_back(Part(Shape::kPole, {dice.Uniform(0.25F, 0.45F), 0.15F, 0.32F},
                                {0, 0.3F * girth, dice.Uniform(0.15F, 0.5F) * height_m}));
  }
  if (dice.Chance(0.03F)) {  // An umbrella.
    person.parts.push_back(Part(Shape::kPole, {0.9F, 0.9F, 0.12F}, {0.1F, 0, height_m + 0.05F}));
  }
  if (!is_child && dice.Chance(0.1F)) {
    AddPram(person.parts, dice);
  } else if (dice.Chance(0.06F)) {  // A suitcase or a trolley.
    person.parts.push_back(Part(Shape::kBox, {dice.Uniform(0.25F, 0.7F), 0.4F, dice.Uniform(0.4F, 0.8F)},
                                {dice.Chance(0.5F) ? 0.6F : -0.6F, dice.Uniform(-0.3F, 0.3F), 0.1F}));
  }
  if (dice.Chance(0.25F)) {  // A long coat or a skirt.
    const float hem_m = dice.Uniform(0.15F, 0.35F) * height_m;
    person.parts.push_back(
        Part(Shape::kPole, {0.36F * girth, 0.44F * girth, 0.65F * height_m - hem_m}, {.lift_m = hem_m}));
  }
  return person;
}

Thing RandomCyclist(SceneDice& dice) {
  Thing rider{Kind::kCyclist,
              {Part(Shape::kCyclist,
                    {dice.Uniform(1.55F, 1.95F), dice.Uniform(0.52F, 0.72F), dice.Uniform(1.55F, 1.9F)})},
              dice.Chance(0.15F) ? 0 : dice.Uniform(2, 7)};
  if (dice.Chance(0.4F)) {  // A scooter or a motorcycle: a body over the wheels, and a shield.
    rider.parts.front().height_m *= dice.Uniform(0.85F, 1);
    rider.parts.push_back(Part(Shape::kPole, {dice.Uniform(0.9F, 1.6F), 0.42F, 0.55F}, {-0.15F, 0, 0.2F}));
    rider.parts.push_back(Part(Shape::kPole, {0.4F, dice.Uniform(0.3F, 0.6F), 0.75F}, {0.45F, 0, 0.3F}));
    if (dice.Chance(0.3F)) {  // A pillion or a top box.
      rider.parts.push_back(Part(Shape::kPole, {0.35F, 0.42F, dice.Uniform(0.3F, 0.8F)}, {-0.55F, 0, 0.75F}));
    }
  }
  if (dice.Chance(0.3F)) {  // Panniers or a basket.
    rider.parts.push_back(Part(Shape::kBox, {0.35F, 0.4F, 0.3F}, {-0.55F, 0, dice.Uniform(0.4F, 0.75F)}));
  }
  return rider;
}

Thing RandomVehicle(SceneDice& dice) {
  const auto body = [&] {
    const float type = dice.Uniform();
    if (type < 0.58F) {
      return Part(Shape::kCar,
                  {dice.Uniform(3.4F, 4.9F), dice.Uniform(1.55F, 1.9F), dice.Uniform(1.35F, 1.6F)});
    }
    if (type < 0.84F) {  // Off-roaders and people carriers.
      return Part(Shape::kCar, {dice.Uniform(4, 5.5F), dice.Uniform(1.7F, 2), dice.Uniform(1.6F, 2)});
    }
    if (type < 0.9F) {  // Minibuses.
      return Part(Shape::kCar, {dice.Uniform(4.7F, 6), dice.Uniform(1.85F, 2.05F), dice.Uniform(1.9F, 2.4F)});
    }
    if (type < 0.96F) {
      return Part(Shape::kVan,
                  {dice.Uniform(4.4F, 6.5F), dice.Uniform(1.75F, 2.1F), dice.Uniform(1.8F, 2.7F)});
    }
    return Part(Shape::kTruck, {dice.Uniform(6, 11), dice.Uniform(2.2F, 2.55F), dice.Uniform(2.8F, 3.9F)});
  };
  SceneObject hull = body();
  if (dice.Chance(0.25F)) hull.reflectivity = dice.Scale(0.01F, 0.05F);  // Black paint.
  Thing vehicle{Kind::kVehicle, {hull}, dice.Chance(0.6F) ? 0 : dice.Uniform(1, 12)};
  if (dice.Chance(0.15F)) {  // An aerial, a taxi's sign, a roof box or a ladder.
    const float size_m = dice.Scale(0.04F, 1.2F);
    vehicle.parts.push_back(Part(Shape::kBox, {1.5F * size_m, 0.7F * size_m, dice.Uniform(0.1F, 0.45F)},
                                 {hull.length_m * dice.Uniform(-0.3F, 0), 0, hull.height_m}));
  }
  return vehicle;
}

}  // namespace lookout
