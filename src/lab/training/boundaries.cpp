#include <array>

#include "lab/training/things.hpp"

namespace lookout {
namespace {

Parts Fence(SceneDice& dice, float length_m) {
  const float height_m = dice.Uniform(0.7F, 2);
  const float post_m = dice.Scale(0.05F, 0.4F);
  const int gaps = 1 + static_cast<int>(length_m / dice.Scale(0.5F, 3));
  Parts parts;
  for (int i = 0; i <= gaps; ++i) {
    const float x_m = length_m * (static_cast<float>(i) / static_cast<float>(gaps) - 0.5F);
    parts.push_back(Part(Shape::kBox, {post_m, post_m, height_m}, {x_m}));
  }
  for (int i = dice.Count(1, 3); i > 0; --i) {
    const float rail_m = dice.Scale(0.03F, 0.35F);
    parts.push_back(Part(Shape::kBox, {length_m, 0.04F, rail_m},
                         {.lift_m = (height_m - rail_m) / static_cast<float>(i)}));
  }
  return parts;
}

Parts Hedge(SceneDice& dice, float length_m) {
  const float height_m = dice.Uniform(0.7F, 2.3F);
  const float width_m = dice.Uniform(0.6F, 1.6F);
  const float wildness = dice.Uniform(0, 0.4F);
  Parts parts;
  for (int i = 0; i < static_cast<int>(length_m); ++i) {
    const PartSize size{2.2F, width_m, height_m * dice.Uniform(1 - wildness, 1 + wildness)};
    parts.push_back(
        Part(Shape::kBush, size, {static_cast<float>(i) - length_m / 2, dice.Uniform(-wildness, wildness)}));
  }
  // A clipped hedge is too dense to see far into.
  if (dice.Chance(0.5F)) parts.push_back(Part(Shape::kBox, {length_m, 0.6F * width_m, 0.8F * height_m}));
  return parts;
}

// Piers and a plinth before a wall that may be of glass, which returns nothing.
Parts Facade(SceneDice& dice, float length_m) {
  const float height_m = dice.Uniform(2.5F, 8);
  const float pier_m = dice.Scale(0.2F, 1.5F);
  const int bays = 1 + static_cast<int>(length_m / (pier_m + dice.Uniform(0.8F, 3)));
  Parts parts{Part(Shape::kBox, {length_m, 0.2F, dice.Chance(0.6F) ? height_m : dice.Uniform(0.3F, 1.2F)})};
  const float relief_m = dice.Uniform(0.25F, 0.9F);
  for (int i = 0; i <= bays; ++i) {
    const float x_m = length_m * (static_cast<float>(i) / static_cast<float>(bays) - 0.5F);
    parts.push_back(Part(Shape::kBox, {pier_m, relief_m, height_m}, {x_m}));
  }
  return parts;
}

// Scrub and the edge of a wood: deep, ragged and of any height.
Parts Undergrowth(SceneDice& dice, float length_m) {
  const float depth_m = dice.Uniform(0.5F, 3);
  const float height_m = dice.Uniform(1, 4);
  Parts parts;
  for (int i = 0; i <= static_cast<int>(length_m); ++i) {
    const PartSize size{dice.Uniform(1, 3.5F), dice.Uniform(1, 3.5F), height_m * dice.Uniform(0.4F, 1.3F)};
    parts.push_back(Part(Shape::kBush, size,
                         {length_m * dice.Uniform(-0.5F, 0.5F), depth_m * dice.Uniform(-0.5F, 0.5F)}));
  }
  return parts;
}

// With porches, annexes and steps, whose corners are those of a van.
Parts Building(SceneDice& dice, float length_m) {
  const float depth_m = dice.Uniform(1.5F, 5);
  Parts parts{Part(Shape::kBox, {length_m, depth_m, dice.Uniform(2.2F, 7)})};
  for (int i = dice.Count(0, 4); i > 0; --i) {
    const PartSize size{dice.Uniform(0.8F, 5), dice.Uniform(0.8F, 4), dice.Scale(0.6F, 4)};
    parts.push_back(
        Part(Shape::kBox, size,
             {length_m * dice.Uniform(-0.5F, 0.5F), dice.Chance(0.5F) ? depth_m / 2 : -depth_m / 2}));
  }
  return parts;
}

Parts PlainWall(SceneDice& dice, float length_m) {
  return {Part(Shape::kBox, {length_m, dice.Scale(0.1F, 0.6F), dice.Scale(0.6F, 4)})};
}

// A garden's or a flower bed's: a low wall, with plants behind it and over it.
Parts PlantedWall(SceneDice& dice, float length_m) {
  const float wall_m = dice.Uniform(0.3F, 1.2F);
  Parts parts{Part(Shape::kBox, {length_m, dice.Scale(0.2F, 2), wall_m})};
  for (int i = dice.Count(1, 1 + static_cast<int>(length_m)); i > 0; --i) {
    const PartSize size{dice.Uniform(0.8F, 3), dice.Uniform(0.8F, 2.2F), dice.Uniform(0.5F, 1.5F)};
    parts.push_back(
        Part(Shape::kBush, size, {length_m * dice.Uniform(-0.5F, 0.5F), dice.Uniform(-1, 1), 0.6F * wall_m}));
  }
  return parts;
}

// A wall or a hoarding that follows a bend or turns a corner.
Parts BentWall(SceneDice& dice, float length_m) {
  const float height_m = dice.Uniform(0.7F, 2.4F);
  const float panel_m = dice.Uniform(0.7F, 2.5F);
  const float bend_rad = dice.Scale(0.1F, 1.2F);
  Parts parts;
  Eigen::Vector2f end_m(-length_m / 2, 0);
  float heading_rad = 0;
  for (int i = 0; i <= static_cast<int>(length_m / panel_m); ++i) {
    heading_rad = heading_rad / 2 + bend_rad * dice.Uniform(-1, 1);
    const Eigen::Vector2f half_m =
        panel_m / 2 * Eigen::Vector2f(std::cos(heading_rad), std::sin(heading_rad));
    parts.push_back(Part(Shape::kBox, {panel_m, 0.15F, height_m},
                         {end_m.x() + half_m.x(), end_m.y() + half_m.y(), 0, heading_rad}));
    end_m += 2 * half_m;
  }
  return parts;
}

Parts AnyBoundary(SceneDice& dice, float length_m) {
  constexpr std::array kMakers = {Fence,    Hedge,     Hedge,       Facade,  Undergrowth,
                                  Building, PlainWall, PlantedWall, BentWall};
  return kMakers[dice.Count(0, kMakers.size() - 1)](dice, length_m);
}

void AppendMoved(Parts& parts, const Parts& more, const PartPlace& place) {
  for (SceneObject part : more) {
    part.motion.x_m += place.x_m;
    part.motion.y_m += place.y_m;
    parts.push_back(part);
  }
}

}  // namespace

// Boundaries seldom stand alone, and the segmenter cannot part them from what leans on them.
Thing RandomBoundary(SceneDice& dice, float length_m) {
  Parts parts = AnyBoundary(dice, length_m);
  if (dice.Chance(0.4F)) {
    const Parts second = AnyBoundary(dice, length_m * dice.Uniform(0.4F, 1));
    AppendMoved(parts, second, {0, dice.Uniform(-2, 2)});
  }
  for (int i = dice.Count(0, static_cast<int>(length_m / 3)); i > 0; --i) {
    const Thing neighbour = RandomStreetClutter(dice);
    AppendMoved(parts, neighbour.parts, {length_m * dice.Uniform(-0.5F, 0.5F), dice.Uniform(-1.2F, 1.2F)});
  }
  return {.parts = parts};
}

}  // namespace lookout
