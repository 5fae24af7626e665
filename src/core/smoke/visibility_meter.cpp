#include "core/smoke/visibility_meter.hpp"

#include <algorithm>

namespace lookout {
namespace {

// An obscurant that stops this share of the beams can hide somebody.
constexpr float kHidingDensity = 0.2F;

// Shares of a sector's usual returns from below. A puddle or a black car leaves more than the first. Near an
// obscurant, less than the second is its shadow.
constexpr float kLeastShare = 0.2F;
constexpr float kLeastShareNearObscurant = 0.7F;
constexpr float kFewestToMiss = 20;
constexpr int kTurnsToKnow = 20;  // What is usual.

// However thin it is among all the beams, a sheet of so many returns may be or hide something.
constexpr int kFewestInSheet = 8;

// A shadow this deep is taken for one a while longer, with no obscurant in sight. Then it may be a wet floor.
constexpr float kLastingDensity = 0.6F;
constexpr int kLastingTurns = 100;

// The thickest smoke sends nothing back, so it is known by its thinner edges, now or a moment ago.
constexpr int kShadowSectors = 6;
constexpr float kKeptEachTurn = 0.9F;

// Of the airborne shares of those sectors together. Less is a few strays, and raises no alarm.
constexpr float kLeastObscurant = 0.25F;
constexpr int kFewestAirborne = 5;

}  // namespace

void VisibilityMeter::Add(WedgeNumber number, const Tally& tally, bool is_veiled) {
  tallies_[number & (kWedgesPerSector - 1)] = tally;
  if (EndsSector(number)) Judge(SectorOf(number), is_veiled);
}

void VisibilityMeter::Judge(SectorNumber number, bool is_veiled) {
  Tally all;
  for (const Tally& tally : tallies_) {
    all.solid_count += tally.solid_count;
    all.downward_count += tally.downward_count;
    all.airborne_count += tally.airborne_count;
    all.sheet_count += tally.sheet_count;
    all.nearest_airborne_m = std::min(all.nearest_airborne_m, tally.nearest_airborne_m);
  }
  // The median, since one far reflector says little of the rest.
  const auto middle = tallies_.begin() + kWedgesPerSector / 2;
  std::ranges::nth_element(tallies_, middle, {}, &Tally::farthest_m);

  Sector& sector = sectors_[SectorSlot(number)];
  const float airborne = all.airborne_count < kFewestAirborne ? 0 : static_cast<float>(all.airborne_count);
  const float count = std::max(1.0F, airborne + static_cast<float>(all.solid_count));
  mean_count_ += (count - mean_count_) / kSectorCount;
  sector.recent_airborne_share =
      std::max(airborne / std::max(count, mean_count_), kKeptEachTurn * sector.recent_airborne_share);
  sector.downward_count = static_cast<float>(all.downward_count);
  const bool is_in_sight = is_veiled || IsObscurantAbout(number);
  sector.deep_shadow_turns = is_in_sight ? 0 : std::min(sector.deep_shadow_turns + 1, kLastingTurns);
  const bool near_obscurant = is_in_sight || (sector.visibility.density > kLastingDensity &&
                                              sector.deep_shadow_turns < kLastingTurns);

  const float usual =
      std::max(sector.usual_downward_count,
               near_obscurant && sector.clear_turns < kTurnsToKnow ? CommonDownwardCount() : 0);
  const float share = usual < kFewestToMiss ? 1 : sector.downward_count / usual;
  const bool is_shadowed = near_obscurant && share < kLeastShareNearObscurant;
  if (!near_obscurant && share >= kLeastShare) {
    sector.clear_turns = std::min(sector.clear_turns + 1, kTurnsToKnow);
    sector.usual_downward_count +=
        (sector.downward_count - sector.usual_downward_count) / static_cast<float>(sector.clear_turns);
    // The best is never quite forgotten, or a window that dirties slowly would go on passing for a clean one.
    if (sector.clear_turns == kTurnsToKnow)
      sector.best_usual_count = std::max(sector.best_usual_count, sector.usual_downward_count);
    sector.usual_downward_count = std::max(sector.usual_downward_count, sector.best_usual_count / 2);
  }

  Visibility& visibility = sector.visibility = {.range_m = middle->farthest_m};
  if (near_obscurant) visibility.density = airborne / count;
  if (is_shadowed) visibility.density = std::max(visibility.density, 1 - share);
  const bool has_sheet = all.sheet_count >= kFewestInSheet;
  visibility.is_in_doubt = share < kLeastShare || has_sheet;
  visibility.is_obscured = visibility.density >= kHidingDensity || (has_sheet && near_obscurant);
  if ((visibility.is_obscured || has_sheet) && airborne > 0) {
    visibility.range_m = std::min(visibility.range_m, all.nearest_airborne_m);
  } else if (!visibility.is_clear()) {
    visibility.range_m = 0;  // Nothing tells where the beams were lost.
  }
}

bool VisibilityMeter::IsObscurantAbout(SectorNumber number) const {
  float sum = 0;
  for (int i = -kShadowSectors; i <= kShadowSectors; ++i)
    sum += sectors_[SectorSlot(number + i)].recent_airborne_share;
  return sum >= kLeastObscurant;
}

// For a sector that has hardly been seen in clear air. Some always give less, so it is taken low.
float VisibilityMeter::CommonDownwardCount() const {
  constexpr float kLeastOfCommon = 0.7F;
  std::array<float, kSectorCount> counts{};
  std::ranges::transform(sectors_, counts.begin(), [](const Sector& sector) {
    return std::max(sector.downward_count, sector.usual_downward_count);
  });
  const auto upper_quartile = counts.begin() + kSectorCount * 3 / 4;
  std::ranges::nth_element(counts, upper_quartile);
  return kLeastOfCommon * *upper_quartile;
}

}  // namespace lookout
