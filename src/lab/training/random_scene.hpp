#pragma once

#include <cstdint>
#include <vector>

#include "core/base/kind.hpp"
#include "core/rays/beam_layout.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

// A place, a lidar in it, and what everything there is.
struct TrainingScene {
  Scene scene;
  BeamLayout beams;
  float azimuth_step_rad = 0;

  std::vector<std::size_t> thing_of_object;  // A thing may be made of several of the scene's objects.
  std::vector<Kind> kind_of_thing;
};

// A street, a yard or a room, seen by 16 to 128 beams from between 0.3 and 6 m up.
TrainingScene RandomScene(std::uint64_t seed);

}  // namespace lookout
