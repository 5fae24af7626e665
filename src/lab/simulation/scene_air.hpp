#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "lab/simulation/scene_objects.hpp"

namespace lookout {

// When an obscurant is there. It thickens for a while after it appears, and thins as long after it vanishes.
struct Spell {
  double appear_s = -std::numeric_limits<double>::infinity();
  double vanish_s = std::numeric_limits<double>::infinity();
  double growth_s = 2;
};

enum class Particles : std::uint8_t { kSmoke, kDust, kSpray };

// A billowing cloud that rests on the ground.
struct Plume {
  Particles particles = Particles::kSmoke;
  float x_m = 0;  // Of its centre, when it appears or else at time 0.
  float y_m = 0;
  float vx_mps = 0;  // The wind.
  float vy_mps = 0;
  float width_m = 5;
  float height_m = 4;
  float visibility_m = 2;  // In its core: the distance that leaves 5% of the light.
  float laser_share = 1;   // Of the camera's extinction. Fine smoke hardly touches infrared.
  float shade = 0.75F;     // From 0 for soot to 1 for white.
  Spell spell{};
  // It trails this object while that is present. `x_m` and `y_m` are then in the object's frame, and there is
  // no wind.
  std::optional<ObjectId> follows{};
};

struct Air {
  std::vector<Plume> plumes{};
  float fog_visibility_m = std::numeric_limits<float>::infinity();
  float snow = 0;  // The share of long beams that meet a flake: 0.08 is heavy snow.
  Spell spell{};   // Of the fog, the snow and the rain.
  float rain = 0;  // The share of long beams that meet a drop. From 0.01 the ground is fully wet.
};

}  // namespace lookout
