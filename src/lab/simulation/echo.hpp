#pragma once

#include "lab/simulation/dice.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/solid.hpp"

namespace lookout {

constexpr float kEchoesApartM = 1;  // Closer echoes merge.

struct Echo {
  ObjectId hit = kHitNothing;
  float range_m = 0;
  float reflectivity = 0;   // As measured: 1 is matt white, face on.
  bool is_partial = false;  // Some of the beam went on, as through leaves or glass.

  [[nodiscard]] bool is_heard() const { return range_m > 0; }
};

// Mostly its echoes are one.
struct Shot {
  Echo strongest;  // In dual return, the second strongest if the last is the strongest.
  Echo last;
  // Where clear air lets the ray end, heard or not, and on what: at the greatest range if on nothing. Glass,
  // mesh and leaves count only if they stopped it.
  float solid_m = 0;
  ObjectId solid = kHitNothing;
};

// Where a beam ends.
struct Contact {
  ObjectId id = kHitNothing;
  float range_m = 0;
  const Material* material = nullptr;
  float facing = 0;  // The cosine of the angle of incidence.
  float wetness = 0;
};

// What the sensor makes of it in clear air.
Echo EchoOf(const Contact& contact, const Sensor& sensor, Dice& dice);

// The least reflectivity that is heard from that far.
inline float FaintestEcho(float range_m, float max_range_m) {
  constexpr float kAtFullRange = 0.05F;
  const float reach = range_m / max_range_m;
  return kAtFullRange * reach * reach;
}

}  // namespace lookout
