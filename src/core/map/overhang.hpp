#pragma once

#include "core/map/blind_spots.hpp"
#include "core/map/mover.hpp"

namespace lookout {

// Notes how far a mover may reach on from one of its marks, under the lowest beam or over the highest.
void NoteOverhang(const BlindSpots& spots, const MapMoment& moment, Mark& mark, Mover& mover);

}  // namespace lookout
