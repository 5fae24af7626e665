#include "core/map/overhang.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr float kDownM = 0.5F;

// Zero unless the mover is going under the beams there.
float SunkenReach(const BlindSpots& spots, const Mark& mark, const Mover& mover) {
  const MoverHistory& history = mover.history;
  const float shown_m = mover.area_m.diagonal().norm();
  // Of somebody who has fallen at the edge of the blind cone, the beams may meet only a shoulder.
  const bool is_down = mover.top_m < kDownM || (mover.top_m < history.tallest_m - kDownM &&
                                                spots.IsAtRim(mark.place_m, mover.top_m, kLimbM));
  if (history.is_proven && history.was_upright && is_down && (!mover.is_cut_off || history.overhung) &&
      spots.IsUnseenWithin(mark.place_m, kOverhangM) &&
      !spots.IsBacked(mark, kStrideM, std::max(kUprightM, mover.top_m + kLeastBulkM), true))
    return std::clamp(kTallestM - shown_m, kLimbM, kOverhangM);
  const bool is_sinking =
      history.is_proven
          ? !mark.floats && spots.IsAtRim(mark.place_m, mark.last_top_m - mark.floor_m, kLeastBulkM)
          : mark.is_at_rim && mark.has_arrived && mark.turns >= kTurnsOfHabit;
  if (history.tallest_m < kLyingM || !is_sinking || !spots.IsUnseenWithin(mark.place_m, kTouchingM) ||
      spots.IsBacked(mark, kLimbM, 0, history.is_proven))
    return 0;
  if (mover.top_m > kCrawlingM && mover.top_m > history.tallest_m - kLimbM)
    return kStrideM;  // On their feet.
  // Whoever crawls straight up does not show their length, but is no more slender than this.
  constexpr float kLengthPerWidth = 6;
  const float length_m = std::min(2 * history.tallest_m, kLengthPerWidth * history.longest_m);
  return std::clamp(std::max(length_m, history.longest_m) + kLimbM - shown_m, kStrideM, kOverhangM);
}

// A crawler's shins and hands do not show, at any time.
bool MayCrawl(const Mover& mover) {
  return mover.history.is_proven && mover.top_m > kLimbM && mover.top_m < kCrawlingM &&
         (!mover.is_cut_off || mover.history.tallest_m < kCrawlingM) && mover.history.longest_m > mover.top_m;
}

// A chain or a boom that stirs without going anywhere is rising.
bool Rises(const BlindSpots& spots, const Mark& mark, const Mover& mover) {
  const MoverHistory& history = mover.history;
  return mark.floats && history.longest_m > kUprightM &&
         history.first_area_m.exteriorDistance(mover.area_m) < kLeastBulkM &&
         (history.first_area_m.center() - mover.area_m.center()).norm() < history.longest_m / 2 &&
         !spots.IsBacked(mark, kStrideM, 0, false);
}

bool ComesInOverhead(const BlindSpots& spots, const Mark& mark, const Mover& mover) {
  return mark.is_at_rim && std::isinf(mark.last_top_m) && mark.thickness_m() < kLimbM &&
         !spots.IsAtRim(mark.place_m, mark.top_m - mark.floor_m) && mark.turns >= kTurnsOfHabit &&
         (mark.has_arrived || mover.history.is_proven) && !spots.IsBacked(mark, kStrideM, 0, false) &&
         !spots.IsOnFixture(mark);
}

}  // namespace

void NoteOverhang(const BlindSpots& spots, const MapMoment& moment, Mark& mark, Mover& mover) {
  // Forks that have come in over the highest beam are still there when the mast follows them.
  if (mark.reaches_over || mark.is_lone) return;
  if (Rises(spots, mark, mover))
    mark.risen_to_m = std::max(mark.risen_to_m, mark.thickness_m() + kLeastBulkM / 10);
  mark.reaches_over = ComesInOverhead(spots, mark, mover);
  float reach_m = mark.reaches_over ? kOverhangM : 0;
  // What the vehicle drives up to leaves its marks behind instead.
  const bool has_moved =
      mover.history.overhung || moment.MsSince(mover.history.stirred) <= MapMoment::kSettledMs;
  if (!mark.reaches_over && has_moved) {
    reach_m = SunkenReach(spots, mark, mover);
    if (reach_m > 0) mover.sunk_m.extend(mark.place_m);
    if (reach_m == 0 && MayCrawl(mover) && spots.IsUnseenWithin(mark.place_m, kStrideM)) reach_m = kStrideM;
    mover.overhangs |= reach_m > 0;
    if (reach_m == 0 && mover.history.is_proven && mover.fits_under_beams() &&
        mark.thickness_m() >= kLeastBulkM)
      reach_m = kFootCm / 100.0F;
  }
  mark.overhang_cm = static_cast<std::uint8_t>(100 * reach_m);
}

}  // namespace lookout
