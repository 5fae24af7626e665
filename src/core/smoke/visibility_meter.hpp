#pragma once

#include <array>
#include <span>

#include "core/smoke/sector.hpp"
#include "core/smoke/survey_kernels.hpp"
#include "core/smoke/visibility.hpp"

namespace lookout {

// Judges each sector by what came back from it, and by what should have and did not.
class VisibilityMeter {
 public:
  // What the gate made of one wedge.
  struct Tally {
    int solid_count = 0;
    int downward_count = 0;  // Solid returns of the beams that cannot miss the floor.
    int airborne_count = 0;
    int sheet_count = 0;  // Airborne returns in unbroken rows, at a person's height.
    float nearest_airborne_m = kGateRangeM;
    float farthest_m = 0;
  };

  // Wedges come in turn. `is_veiled` is a camera's word that there is smoke that way.
  void Add(WedgeNumber number, const Tally& tally, bool is_veiled);

  [[nodiscard]] const Visibility& At(int wedge_slot) const {
    return sectors_[SectorOf(wedge_slot)].visibility;
  }

 private:
  struct Sector {
    Visibility visibility;
    float downward_count = 0;
    float usual_downward_count = 0;
    float best_usual_count = 0;
    int clear_turns = 0;
    int deep_shadow_turns = 0;
    float recent_airborne_share = 0;
  };

  void Judge(SectorNumber number, bool is_veiled);
  [[nodiscard]] bool IsObscurantAbout(SectorNumber number) const;
  [[nodiscard]] float CommonDownwardCount() const;

  std::array<Tally, kWedgesPerSector> tallies_{};
  std::array<Sector, kSectorCount> sectors_{};
  float mean_count_ = 0;  // Of a sector's returns.
};

}  // namespace lookout
