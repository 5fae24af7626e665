#pragma once

#include <cstdint>

#include "core/geometry/wedge.hpp"

namespace lookout {

// Smoke is weighed in sectors of a few wedges, numbered on like them.
constexpr int kWedgesPerSector = 8;
constexpr int kSectorCount = kWedgeCount / kWedgesPerSector;

using SectorNumber = std::int64_t;
constexpr SectorNumber SectorOf(WedgeNumber wedge) { return wedge >> 3; }
constexpr int SectorSlot(SectorNumber sector) { return static_cast<int>(sector & (kSectorCount - 1)); }
constexpr bool EndsSector(WedgeNumber wedge) { return SectorOf(wedge + 1) != SectorOf(wedge); }
static_assert(SectorOf(kWedgesPerSector) == 1 && SectorOf(kWedgesPerSector - 1) == 0);

}  // namespace lookout
