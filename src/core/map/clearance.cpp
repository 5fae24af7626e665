#include "core/map/clearance.hpp"

#include <algorithm>

namespace lookout {
namespace {

using Fate = FloorProfile::Fate;

struct Look {
  Stamp now;
  Stamp vouched;
  Cover cover;
};

void Note(MapCell& cell, const Look& look, std::uint8_t lowest_cm) {
  const std::int32_t age_ms = look.now - cell.looked;
  const bool was_blind = cell.cover == Cover::kUnswept || age_ms > kLongestBlindnessMs;
  if ((was_blind && look.now - look.vouched > kLongestBlindnessMs) || look.now - cell.proof_lapses > 0)
    cell.hidden_cm = MapCell::kAnyHeightCm;
  cell.hidden_cm = std::min(cell.hidden_cm, lowest_cm);
  if (lowest_cm <= kLyingHeightCm) cell.hiders = 0;
  if (look.cover == Cover::kOpen || lowest_cm <= kLyingHeightCm) {
    cell.proof_lapses.ms = look.now.ms + kLongestShadowMs;
  } else if (look.cover == Cover::kVeil && cell.proof_lapses - look.now > kLongestBlindnessMs) {
    cell.proof_lapses.ms = look.now.ms + kLongestBlindnessMs;
  }
  // Another slice or another lidar has just seen it better.
  constexpr std::int32_t kSamePassMs = 90;
  const bool is_worse =
      cell.cover == Cover::kOpen && (look.cover != Cover::kOpen || lowest_cm > cell.lowest_cm);
  if (is_worse && age_ms < kSamePassMs) return;
  cell.looked = look.now;
  cell.cover = look.cover;
  cell.lowest_cm = lowest_cm;
}

}  // namespace

void NoteClearance(const RaySlice& slice, const FloorProfile& floor, float from_m, float to_m, float veil_m,
                   Stamp vouched, CellGrid& cells) {
  Look look{Stamp(slice.time), vouched, Cover::kOpen};
  const float cell_m = cells.cell_m();
  float at_m = from_m;
  const auto note_up_to = [&](float end_m, float first_cm, float step_cm) {
    for (float lowest_cm = first_cm; at_m < end_m; at_m += cell_m, lowest_cm += step_cm) {
      Note(cells.At(slice.Place(at_m)), look,
           static_cast<std::uint8_t>(std::clamp<float>(lowest_cm, 0, MapCell::kAnyHeightCm)));
    }
  };

  bool is_dark = false;  // Above a ray that went dark, silence proves nothing.
  bool looks_down = false;
  float stopped_landing_m = 0;  // The rays that something stopped would have been the lowest up to here.
  Cover stopped_by = Cover::kShadow;
  for (std::size_t row = 0; row < slice.rays.size() && at_m < to_m; ++row) {
    const Fate fate = floor.fates[row];
    const ViewRay& ray = slice.rays[row];
    if (fate == Fate::kAbsent) continue;
    looks_down |= ray.slope < floor.first_slope;
    if (!looks_down) return;
    is_dark |= fate == Fate::kDark;
    const bool is_lost = is_dark && ray.is_silent();
    const float end_m = is_lost ? 0 : std::min({floor.ends_m[row], to_m, veil_m});
    for (auto sample = floor.samples.begin(); at_m < end_m;) {
      while (sample != floor.samples.end() && sample->range_m <= at_m) ++sample;
      look.cover = at_m < stopped_landing_m ? stopped_by : Cover::kOpen;
      float until_m = sample == floor.samples.end() ? end_m : std::min(end_m, sample->range_m);
      if (at_m < stopped_landing_m) until_m = std::min(until_m, stopped_landing_m);
      const float floor_slope = sample == floor.samples.end()
                                    ? floor.last_slope
                                    : (sample->z_m - sample[-1].z_m) / (sample->range_m - sample[-1].range_m);
      const float floor_m = sample[-1].z_m + floor_slope * (at_m - sample[-1].range_m);
      note_up_to(until_m, 100 * (ray.slope * at_m - floor_m), 100 * cell_m * (ray.slope - floor_slope));
    }
    if (fate != Fate::kSolid && !is_lost) continue;
    const float closing = floor.last_slope - ray.slope;
    const float from_end_m = is_lost ? 0 : ray.range_m;
    const float landing_m =
        closing > 0 ? from_end_m + (ray.slope * from_end_m - floor.HeightAt(from_end_m)) / closing : to_m;
    // What stands beyond an echo from the floor is no reason to doubt that floor.
    stopped_landing_m = std::max(stopped_landing_m, is_lost ? floor.ends_m[row] : landing_m);
    if (is_lost) stopped_by = Cover::kVeil;
  }
  look.cover = at_m >= veil_m ? Cover::kVeil : stopped_by;
  note_up_to(to_m, MapCell::kAnyHeightCm, 0);
}

}  // namespace lookout
