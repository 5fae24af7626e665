#pragma once

#include <algorithm>
#include <cstdint>

#include "core/geometry/wedge.hpp"

namespace lookout {

// Farther out a dark solid gives too few returns to prove itself, so everything there is taken for one.
constexpr int kGateRangeM = 16;
constexpr int kGateBins = RangeBin(kGateRangeM);

// Beams that pass higher above the floor prove nothing about who stands there.
constexpr float kPersonHeightM = 1.8F;

// Intensities are as a Velodyne counts them, where 100 is a white wall.
constexpr float kIntensitySteps = 255;

// No obscurant is brighter than this, nor is smoke or snow as a rule brighter than the next.
constexpr float kBrightestObscurant = 8;
constexpr float kUsualObscurant = 2.3F;

// Nearer than this a sensor expects weak echoes even from solids and scales them up, those of smoke with
// them.
constexpr float kNearFieldM = 1.05F;
constexpr float kNearFieldGainPerM = 35;

inline float NearFieldGain(float range_m) {
  return kNearFieldGainPerM * std::max(0.0F, kNearFieldM - range_m);
}

// A return from above the floor that is weak enough to have come from the air.
struct WeakReturn {
  std::uint32_t index = 0;  // Among its wedge's points.
  float range_m = 0;        // Along the wedge.
  float height_m = 0;       // Above the floor.
  float slope = 0;          // Of its beam.
  float side = 0;           // How far the beam has come through the wedge, from 0 to 1.
  float intensity = 0;      // Less the near field's gain.

  float ring_gap_rad = 0;   // Up to the next laser.
  float evidence = 0;       // Its own log odds of lying on a surface.
  float solidity = 0;       // Those of all returns that stand in the same place, seen from above.
  bool follows = false;     // Its laser's last return lies close by.
  bool has_jitter = false;  // So does the one before that, and its jitter is known.
  bool is_steady = false;   // The same beam ended there a turn ago.
  bool is_copy = false;     // Some files repeat a lone echo.
  bool is_firm = false;     // Part of a solid, by its own merit.

  [[nodiscard]] bool is_faint() const { return intensity <= kUsualObscurant; }
  [[nodiscard]] int bin() const { return std::min(RangeBin(range_m), kGateBins - 1); }
  [[nodiscard]] int metre() const { return static_cast<int>(range_m); }
};

// The floor under one wedge.
struct FloorLine {
  float sensor_height_m = 0;
  float rise = 0;         // For each metre outwards.
  float clearance_m = 0;  // Nothing lower is gated. It doubles towards the gate's end.

  // Beams below this slope cannot miss it. Those above graze it, and often stay away.
  [[nodiscard]] float DownwardSlope() const {
    constexpr float kSureWithinM = 20;
    return rise - sensor_height_m / kSureWithinM;
  }
};

}  // namespace lookout
