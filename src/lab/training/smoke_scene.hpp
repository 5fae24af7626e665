#pragma once

#include <cstdint>

#include "lab/simulation/scene.hpp"

namespace lookout {

// How long a smoke scene is made to be watched.
constexpr double kSmokeSceneS = 12;

// A street, a yard or a hall with people, and a still or moving robot with a VLP-16 and a camera that looks
// ahead. Four in ten stay clear; in the others a plume, fog or snow begins after 3 to 6 s. Half of all
// have a nuisance, whatever the air holds.
Scene RandomSmokeScene(std::uint64_t seed);

}  // namespace lookout
