#pragma once

#include <vector>

#include "core/base/kind.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/training/scene_dice.hpp"

namespace lookout {

using Parts = std::vector<SceneObject>;

// What a person would call one object, built about the origin and facing along x.
struct Thing {
  Kind kind = Kind::kUnknown;
  Parts parts;
  float speed_mps = 0;
};

struct PartSize {
  float length_m = 0;
  float width_m = 0;
  float height_m = 0;
};

struct PartPlace {
  float x_m = 0;
  float y_m = 0;
  float lift_m = 0;
  float heading_rad = 0;
};

inline SceneObject Part(Shape shape, const PartSize& size, const PartPlace& place = {}) {
  return {.shape = shape,
          .motion = {.x_m = place.x_m, .y_m = place.y_m, .heading_rad = place.heading_rad},
          .length_m = size.length_m,
          .width_m = size.width_m,
          .height_m = size.height_m,
          .lift_m = place.lift_m};
}

Thing RandomPedestrian(SceneDice& dice);
Thing RandomCyclist(SceneDice& dice);
Thing RandomVehicle(SceneDice& dice);

// Things of no kind, many of them the size of a person or a car.
Thing RandomStreetClutter(SceneDice& dice);
Thing RandomFurniture(SceneDice& dice);
// A building, wall, fence, hedge or thicket along x.
Thing RandomBoundary(SceneDice& dice, float length_m);

}  // namespace lookout
