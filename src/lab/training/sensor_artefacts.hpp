#pragma once

#include <span>

#include "core/geometry/point.hpp"
#include "lab/training/scene_dice.hpp"

namespace lookout {

// Gives an ideal turn, at rings x column + ring, the faults of one real unit: each laser is a little out of
// calibration, and a beam that straddles an edge reports a range between the two surfaces.
void AddSensorArtefacts(std::span<Point> turn, std::size_t rings, SceneDice& dice);

}  // namespace lookout
