#include "training/things.hpp"

namespace lookout {

Thing RandomPedestrian(SceneDice& dice) {
  const bool is_child = dice.Chance(0.08F);
  const float height_m =
      is_child ? dice.Uniform(1.0F, 1.5F) : dice.Uniform(1.5F, 1.72F) + dice.Uniform(0, 0.25F);
  const float girth = height_m / 1.75F * dice.Uniform(0.85F, 1.25F);  // Coats included.
  Thing person{Kind::kPedestrian,
               {Part(Shape::kPerson, {girth * dice.Uniform(0.28F, 0.42F), girth * 0.52F, height_m})},
               dice.Chance(0.3F) ? 0 : dice.Uniform(0.5F, 2.0F)};
  if (dice.Chance(0.2F)) {  // A rucksack.
    person.parts.push_back(Part(Shape::kPole, {0.24F, 0.32F, 0.42F}, {-0.2F * girth, 0, 0.56F * height_m}));
  }
  if (dice.Chance(0.2F)) {  // A bag, in the hand or over the shoulder.
    person.parts.push_back(Part(Shape::kPole, {dice.Uniform(0.25F, 0.45F), 0.15F, 0.32F},
                                {0, 0.3F * girth, dice.Uniform(0.15F, 0.5F) * height_m}));
  }
  if (dice.Chance(0.2F)) {  // A forearm held out, to a telephone, a door or a handle.
    person.parts.push_back(Part(Shape::kBox, {0.35F, 0.09F, 0.1F},
                                {0.25F * girth, 0.15F, dice.Uniform(0.55F, 0.75F) * height_m}));
  }
  if (dice.Chance(0.07F)) {  // A suitcase, a trolley or a pram.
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
  if (dice.Chance(0.3F)) {  // A scooter or a motorcycle: a body over the wheels, and a shield.
    rider.parts.front().height_m *= 0.93F;
    rider.parts.push_back(Part(Shape::kPole, {dice.Uniform(0.9F, 1.6F), 0.42F, 0.55F}, {-0.15F, 0, 0.2F}));
    rider.parts.push_back(Part(Shape::kPole, {0.4F, dice.Uniform(0.3F, 0.6F), 0.75F}, {0.45F, 0, 0.3F}));
  }
  if (dice.Chance(0.3F)) {  // Panniers or a basket.
    rider.parts.push_back(Part(Shape::kBox, {0.35F, 0.4F, 0.3F}, {-0.55F, 0, dice.Uniform(0.4F, 0.75F)}));
  }
  return rider;
}

Thing RandomVehicle(SceneDice& dice) {
  const auto body = [&] {
    const float type = dice.Uniform();
    if (type < 0.6F) {
      return Part(Shape::kCar,
                  {dice.Uniform(3.4F, 4.9F), dice.Uniform(1.55F, 1.9F), dice.Uniform(1.35F, 1.6F)});
    }
    if (type < 0.78F) {  // Off-roaders.
      return Part(Shape::kCar, {dice.Uniform(4.1F, 5.2F), dice.Uniform(1.75F, 2), dice.Uniform(1.6F, 1.9F)});
    }
    if (type < 0.9F) {  // Estates and people carriers, whose roof runs to the tail.
      return Part(Shape::kVan,
                  {dice.Uniform(3.5F, 4.9F), dice.Uniform(1.6F, 1.9F), dice.Uniform(1.45F, 1.9F)});
    }
    if (type < 0.97F) {
      return Part(Shape::kVan,
                  {dice.Uniform(4.7F, 6.5F), dice.Uniform(1.85F, 2.1F), dice.Uniform(1.9F, 2.7F)});
    }
    return Part(Shape::kTruck, {dice.Uniform(6, 11), dice.Uniform(2.2F, 2.55F), dice.Uniform(2.8F, 3.9F)});
  };
  const SceneObject hull = body();
  Thing vehicle{Kind::kVehicle, {hull}, dice.Chance(0.6F) ? 0 : dice.Uniform(1, 12)};
  if (hull.shape == Shape::kCar && dice.Chance(0.6F)) {  // A hatchback's tail is upright, and its roof long.
    const float tail_x_m = -hull.length_m / 2;
    const float waist = dice.Uniform(0.65F, 0.8F);
    vehicle.parts.push_back(Part(Shape::kBox, {0.7F, 0.9F * hull.width_m, (waist - 0.25F) * hull.height_m},
                                 {tail_x_m + 0.4F, 0, 0.25F * hull.height_m}));
    vehicle.parts.push_back(Part(Shape::kBox, {0.8F, 0.74F * hull.width_m, 0.1F * hull.height_m},
                                 {tail_x_m + dice.Uniform(0.55F, 0.9F), 0, 0.88F * hull.height_m}));
  }
  return vehicle;
}

}  // namespace lookout
