#include "core/map/solids.hpp"

#include <algorithm>
#include <cmath>

#include "core/map/clearance.hpp"

namespace lookout {
namespace {

using Fate = FloorProfile::Fate;

// Returns above one another are of one face if they lie no farther apart than this.
constexpr float kFaceDepthM = 0.08F;
constexpr float kFaceGapM = 0.3F;
constexpr float kSameHeightM = 0.05F;

// No obscurant is brighter. What stays in one place for so many turns is none.
constexpr float kBrightestHaze = 8.0F / 255;
constexpr std::uint8_t kSolidAfterTurns = 8;

constexpr float kLeastRiseM = 0.15F;
constexpr std::uint8_t kDisproofsNeeded = 2;

bool HasNeighbour(const RaySlice& slice, std::size_t row, float range_m) {
  return std::abs(slice.rays[row].range_m - range_m) < kTouchingM;
}

// Null beyond the highest or the lowest beam.
const ViewRay* NextRay(const RaySlice& slice, const FloorProfile& floor, std::size_t row, int step) {
  for (row += step; row < slice.rays.size(); row += step) {
    if (floor.fates[row] != Fate::kAbsent) return &slice.rays[row];
  }
  return nullptr;
}

std::size_t TopOfFace(const RaySlice& slice, const FloorProfile& floor, std::size_t first) {
  std::size_t row = first;
  while (const ViewRay* const next = NextRay(slice, floor, row, 1)) {
    const auto next_row = static_cast<std::size_t>(next - slice.rays.data());
    if (floor.fates[next_row] != Fate::kSolid ||
        std::abs(next->range_m - slice.rays[first].range_m) >= kFaceDepthM ||
        next->z_m() - slice.rays[row].z_m() >= kFaceGapM)
      break;
    row = next_row;
  }
  return row;
}

float BrightestOf(std::span<const Point> returns, const FloorProfile& floor, std::size_t first,
                  std::size_t last) {
  float intensity = 0;
  for (std::size_t row = first; row <= last; ++row) {
    if (floor.fates[row] == Fate::kSolid) intensity = std::max(intensity, returns[row].intensity);
  }
  return intensity;
}

// `mark` was found in the place of `old`. It `hangs` if it floats and may go on above the beams.
void Renew(Mark& old, const Mark& mark, bool hangs, const MapMoment& moment) {
  const bool is_new_turn = mark.hit - old.hit > moment.live_ms() / 3;
  if (is_new_turn && old.turns < UINT8_MAX) ++old.turns;
  old.is_lone = old.is_lone && mark.is_lone && old.turns < 3;
  old.is_faint = old.is_faint && mark.is_faint && old.turns < kSolidAfterTurns;
  old.is_flake = old.is_flake && mark.is_flake && old.turns < 3;
  old.is_at_rim = mark.is_at_rim && (is_new_turn || old.is_at_rim);
  if (is_new_turn) old.floated = old.floats;
  old.floats = mark.floats && (is_new_turn || old.floats);
  if (is_new_turn) old.risen_to_m = 0;
  const bool goes_on_up = hangs || (mark.floats && old.top_m > mark.top_m + kFaceGapM);
  if (goes_on_up && old.floated && mark.bottom_m > old.bottom_m + kLeastRiseM)
    old.risen_to_m = mark.top_m - old.bottom_m;
  // From farther off, the beams may have found its top.
  if (mark.top_m > old.top_m - kSameHeightM) old.is_topless = mark.is_topless;
  old.place_m = mark.place_m;
  old.bottom_m = std::min(old.bottom_m, mark.bottom_m);
  old.top_m = std::max(old.top_m, mark.top_m);
  old.last_top_m = is_new_turn ? mark.last_top_m : std::max(old.last_top_m, mark.last_top_m);
  old.shown_m = is_new_turn ? mark.shown_m : std::max(old.shown_m, mark.shown_m);
  old.floor_m = mark.floor_m;
  old.pose_doubt_m = mark.pose_doubt_m;
  old.hit = mark.hit;
  old.misses = old.disproofs = old.crossed = 0;
  old.is_overhead = false;
}

Probe ProbeWithAll(const Mark& mark, std::span<const std::unique_ptr<RayView>> views,
                   const MapMoment& moment) {
  const bool is_same_view = mark.hit - Stamp(moment.still_since) > 0;
  Probe probe;
  for (const auto& view : views) {
    if (!view) continue;
    const Probe own = ProbeMark(mark, *view, 0, moment.time - moment.turn_period * 5 / 4, is_same_view);
    probe = {std::max(probe.finding, own.finding), static_cast<std::uint8_t>(probe.crossed | own.crossed),
             probe.is_spanned || own.is_spanned};
  }
  return probe;
}

}  // namespace

Solids::Solids(CellGrid& cells, HiddenThings& hidden)
    : cells_(cells), marks_(cells), movers_(cells, marks_, hidden) {
  gone_.reserve(MarkStore::kMostMarks);
}

void Solids::Add(const Sighting& sighting, const MapMoment& moment) {
  const RaySlice& slice = sighting.view.At(sighting.index, 0);
  const FloorProfile& floor = sighting.floor;
  const std::span<const ViewRay> rays = slice.rays;
  const auto place_of = [&](std::size_t row) -> Eigen::Vector2f {
    const Point& point = sighting.view.returns()[row];
    return slice.origin_m.head<2>() + Turned(sighting.heading, {point.x_m, point.y_m});
  };
  for (std::size_t row = 0; row < rays.size(); ++row) {
    const std::size_t first = row;
    const float range_m = rays[first].range_m;
    if (floor.fates[first] != Fate::kSolid || range_m > moment.reach_m) continue;
    const float floor_m = floor.HeightAt(range_m);
    if (rays[first].z_m() - floor_m > moment.headroom_m) continue;
    row = TopOfFace(slice, floor, first);
    const float intensity = BrightestOf(sighting.view.returns(), floor, first, row);

    Mark mark{.place_m = place_of(first),
              .bottom_m = slice.origin_m.z() + rays[first].z_m(),
              .top_m = slice.origin_m.z() + rays[row].z_m(),
              .floor_m = slice.origin_m.z() + floor_m,
              .pose_doubt_m = moment.pose_doubt_m,
              .born = Stamp(slice.time),
              .hit = Stamp(slice.time)};
    mark.shown_m = mark.thickness_m();
    const ViewRay* const below = NextRay(slice, floor, first, -1);
    const ViewRay* const above = NextRay(slice, floor, row, 1);
    const bool is_cut_off = above == nullptr || above->range_m < range_m - kLimbM;
    mark.last_top_m = is_cut_off ? INFINITY : mark.top_m;
    mark.is_topless = above == nullptr;
    const bool is_single = first == row && sighting.view.is_single(row);
    mark.is_faint = intensity <= kBrightestHaze && (sighting.is_hazy || (sighting.has_flakes && is_single));
    mark.is_flake = mark.is_faint && is_single;
    mark.is_lone = is_single && !HasNeighbour(sighting.view.At(sighting.index - 1, 0), row, range_m) &&
                   !HasNeighbour(sighting.view.At(sighting.index + 1, 0), row, range_m);
    mark.floats = below != nullptr && below->range_m > range_m + kLimbM;
    mark.is_at_rim = first == row && (below == nullptr || above == nullptr);
    // Glass may leave the highest beam without an echo.
    const bool may_be_topless = above == nullptr || (above->is_silent() && above == &rays.back());
    Put(mark, mark.floats && may_be_topless, sighting, moment);
  }
}

// Something low that comes straight on is met by one ring at a time, and is never far from its last place.
// But it stands before floor that was seen empty, and it has left marks farther off and none here.
bool Solids::HasCreptUp(const Mark& mark, const MapMoment& moment) const {
  const float top_m = mark.top_m - mark.floor_m;
  if (mark.floats || mark.is_doubtful() || top_m > kUprightM || mark.last_top_m > mark.top_m) return false;
  const Eigen::Vector2f along = (mark.place_m - moment.vehicle_m).normalized();
  const Eigen::Vector2f aside_m = cells_.cell_m() * Eigen::Vector2f(-along.y(), along.x());
  const auto was_empty = [&](const Eigen::Vector2f& place_m) {
    const MapCell& cell = cells_.At(place_m);
    return cell.floor_doubt < 0 && cell.hidden_cm < 100 * (top_m - kSameHeightM);
  };
  const Eigen::Vector2f behind_m = mark.place_m + kTouchingM * along;
  if (!was_empty(behind_m) || !was_empty(behind_m + aside_m) || !was_empty(behind_m - aside_m)) return false;
  const auto is_older = [&](const Mark& other) {
    const Eigen::Vector2f way_m = other.place_m - mark.place_m;
    const bool is_left_behind = along.dot(way_m) > 0 && way_m.norm() > kSameHeightM;
    return !other.moves() &&
           (!moment.IsYoung(other) || (!is_left_behind && mark.born - other.born > moment.live_ms() / 2));
  };
  const auto is_tall = [&](const Mark& other) { return other.top_m - other.floor_m > kUprightM; };
  return !marks_.AnyNear(mark.place_m, kLimbM + kLeastBulkM, is_older) &&
         !marks_.AnyNear(mark.place_m, kStrideM, is_tall) &&
         marks_.AnyNear(mark.place_m + (kStrideM + kTouchingM) * along, kStrideM,
                        [&](const Mark& other) { return !moment.IsLive(other) && !other.floats; });
}

void Solids::Put(Mark mark, bool hangs, const Sighting& sighting, const MapMoment& moment) {
  Mark* same = nullptr;
  marks_.ForEachIn(cells_.At(mark.place_m), [&](Mark& other) {
    if (mark.bottom_m < other.top_m + kSameHeightM && mark.top_m > other.bottom_m - kSameHeightM &&
        (same == nullptr || other.hit - same->hit > 0))
      same = &other;
  });
  // What comes to a place where something is remembered must not take that along when it goes.
  if (same == nullptr || same->misses > kDisproofsNeeded) {
    constexpr int kPassesAgo = RayView::kKeptTurns - 1;
    const Instant since = moment.time - RayView::kKeptTurns * moment.turn_period;
    mark.has_arrived =
        ProbeMark(mark, sighting.view, kPassesAgo, since, moment.still_since < since).finding ==
        Finding::kPassedThrough;
    if (same == nullptr && !mark.has_arrived && HasCreptUp(mark, moment)) {
      mark.has_arrived = true;
      movers_.NoteTrace(mark, true);
    }
    mark.has_come = mark.has_arrived;
    if (same == nullptr || mark.has_arrived) {
      if (!marks_.Add(mark)) overflowed_ = moment.time;
      return;
    }
  }
  Renew(*same, mark, hangs, moment);
}

// Whether the surface that it was part of still stands, so that only its edge was misplaced.
bool Solids::IsHeld(const Mark& mark, const MapMoment& moment) const {
  return marks_.AnyNear(mark.place_m, kTouchingM, [&](const Mark& other) {
    return moment.IsLive(other) && !other.moves() && !other.is_doubtful() && mark.hit - other.born >= 0 &&
           other.last_top_m > mark.top_m - kLimbM;
  });
}

// A speck that was met once or twice, and that nothing holds up. Of a wire, the next slice would have met
// more.
bool Solids::IsStray(const Mark& mark, const MapMoment& moment) const {
  if (mark.turns > 2 || !mark.floats || mark.is_overhead || mark.thickness_m() >= kSameHeightM) return false;
  return !marks_.AnyNear(mark.place_m, std::max(kLimbM, 2 * kSliceRad * moment.reach_m),
                         [&](const Mark& other) { return &other != &mark && !other.is_doubtful(); });
}

// An earlier look put a face into the next cell. That must not stay behind when the face goes.
bool Solids::IsDouble(const Mark& mark, const MapMoment& moment) const {
  constexpr float kMisplacedM = 0.1F;
  return !mark.is_overhead && !mark.reaches_over &&
         marks_.AnyNear(mark.place_m, kMisplacedM, [&](const Mark& other) {
           return moment.IsLive(other) && other.shown_m >= kLeastBulkM && !other.has_come &&
                  !other.is_doubtful() && !moment.WasParkedBefore(other) &&
                  other.bottom_m < mark.bottom_m + kSameHeightM && other.top_m > mark.top_m - kSameHeightM;
         });
}

void Solids::ReviewMissed(Mark& mark, std::span<const std::unique_ptr<RayView>> views,
                          const MapMoment& moment) {
  // Only its mover can settle what has become of a mark that stands for more than itself.
  const bool stands_in = mark.moves() && mark.overhang_cm > 0;
  // One ring on a ramp was taken for a solid, until the floor was seen to be there.
  const MapCell& cell = cells_.At(mark.place_m);
  if (!stands_in && cell.has_sure_level() && mark.top_m - mark.floor_m < 1 &&
      cell.OverFloor(mark.top_m) < moment.step_m * 3 / 4)
    return marks_.Remove(mark);
  const Probe probe = ProbeWithAll(mark, views, moment);
  if (probe.finding == Finding::kUnswept) return;
  // It has not recurred, though the beams came by again.
  if (mark.is_faint || (mark.is_lone && probe.finding != Finding::kBehindSomething))
    return marks_.Remove(mark);
  if (mark.is_lone) return;
  mark.misses = mark.misses < UINT8_MAX ? mark.misses + 1 : UINT8_MAX / 2 + 1;
  constexpr int kLooksBetweenChecks = 4;
  if (mark.misses % kLooksBetweenChecks == 1) {
    if (!stands_in && (IsStray(mark, moment) || IsDouble(mark, moment))) return marks_.Remove(mark);
    // What is found again beside it shows that the pose has not slipped.
    const auto is_fixture = [&](const Mark& other) {
      return moment.IsLive(other) && !other.has_come && !other.is_doubtful();
    };
    if (mark.pose_doubt_m < moment.pose_doubt_m && marks_.AnyNear(mark.place_m, kTouchingM, is_fixture))
      mark.pose_doubt_m = moment.pose_doubt_m;
  }
  Weigh(mark, probe, moment);
}

void Solids::Weigh(Mark& mark, const Probe& probe, const MapMoment& moment) {
  if (probe.finding == Finding::kMet) {
    mark.disproofs = mark.crossed = 0;
    return;
  }
  mark.crossed |= probe.crossed;
  // Where the vehicle has only rocked since the last hit, the pose needs no margin.
  const bool is_parked = mark.hit - Stamp(moment.parked_since) > 0 && !mark.is_overhead;
  const bool is_swept_through =
      probe.crossed != 0 && (is_parked ? Probe::Straddle(mark.crossed) : mark.crossed == Probe::kAllBands);
  const bool is_disproved =
      is_swept_through || (mark.is_overhead ? probe.is_spanned : probe.finding == Finding::kPassedThrough);
  if (is_disproved) ++mark.disproofs;
  const bool has_bulk = mark.thickness_m() >= kLeastBulkM;
  if (moment.MsSince(mark.hit) < MapMoment::kSettledMs) {
    // What creeps up to a parked lidar only covers its old place.
    const bool is_covered = is_parked && has_bulk && probe.finding == Finding::kBehindSomething;
    const bool has_left = is_disproved && (mark.moves() || (has_bulk && mark.disproofs == kDisproofsNeeded));
    if ((has_left || is_covered) && !IsHeld(mark, moment)) movers_.NoteTrace(mark, has_left && has_bulk);
  }
  // What rises must have time to meet the next ring.
  constexpr std::uint8_t kDisproofsOverhead = 10;
  if (mark.disproofs >= (mark.is_overhead ? kDisproofsOverhead : kDisproofsNeeded)) gone_.push_back(&mark);
}

// Returns true if the mark stays, to stand for what has risen out of the beams.
bool Solids::StaysOverhead(Mark& mark, const MapMoment& moment) {
  const float rim_m = mark.bottom_m + mark.risen_to_m;
  // A chain or a boom slips between the rings as it rises.
  const bool is_thin = mark.thickness_m() < kFaceGapM && mark.bottom_m - mark.floor_m > kFaceGapM;
  const bool is_barrier = is_thin && (mark.is_topless || (mark.floats && !mark.has_come && mark.turns > 1));
  const bool was_seen_to_rise = std::exchange(mark.risen_to_m, 0) > 0;
  if (mark.is_overhead || !(was_seen_to_rise || is_barrier) || rim_m > mark.floor_m + moment.headroom_m)
    return false;
  const bool is_carried_off = marks_.AnyNear(mark.place_m, kStrideM, [&](const Mark& other) {
    return !other.floats && other.shown_m >= kLeastBulkM &&
           (was_seen_to_rise ? moment.IsLive(other) && other.has_come
                             : other.moves() || moment.MsSince(other.hit) < MapMoment::kSettledMs);
  });
  if (is_carried_off) return false;
  mark.bottom_m = rim_m;
  mark.top_m = std::max(mark.floor_m + moment.headroom_m, rim_m + kLimbM);
  mark.is_overhead = true;
  mark.mover = mark.overhang_cm = 0;
  mark.reaches_over = false;
  mark.disproofs = mark.crossed = 0;
  return true;
}

// Its foot may have been taken for a step.
void Solids::Erase(Mark& mark) {
  cells_.ForEachIn(SquareAround(mark.place_m, kTouchingM), [&](const Eigen::Vector2i& index) {
    if (cells_[index].fault == FloorFault::kStepUp) cells_[index].floor_doubt = 0;
  });
  marks_.Remove(mark);
}

void Solids::Dismiss(Mark& mark, const MapMoment& moment) {
  const Mark was = mark;
  marks_.Remove(mark);
  if (was.moves() || was.is_overhead) return;
  const bool has_bulk = was.thickness_m() >= kLeastRiseM;
  const bool is_missed =
      was.misses <= kDisproofsNeeded + 1 && was.turns > kDisproofsNeeded && !was.floats &&
      (was.thickness_m() >= kLeastBulkM || (was.is_at_rim && was.turns > kSolidAfterTurns));
  if (!has_bulk && !is_missed) return;
  const bool is_held = IsHeld(was, moment);
  const bool hides = is_missed && !is_held && movers_.HideIfUnexplained(was, moment);
  if (!has_bulk) return;
  // Nothing else could be where it stood.
  cells_.ForEachIn(SquareAround(was.place_m, kTouchingM), [&](const Eigen::Vector2i& index) {
    if (!hides && !was.floats) cells_[index].hidden_cm = 0;
  });
  if (is_held && !marks_.AnyNear(was.place_m, kStrideM, [](const Mark& other) { return other.moves(); }))
    return;
  // Its other parts go with it, but not what was there before it came. What barely rose into the beams may
  // only have sunk.
  const auto is_under_beams = [&](const Mark& part, float by_m) {
    return 100 * (part.top_m - part.floor_m - by_m) < cells_.At(part.place_m).lowest_cm;
  };
  const bool may_have_sunk = is_under_beams(was, kTouchingM);
  marks_.ForEachNear(was.place_m, kLimbM, [&](Mark& other) {
    if (moment.IsLive(other) || (may_have_sunk && is_under_beams(other, 0)) || other.is_overhead ||
        movers_.StandsInForLost(other) || (other.disproofs > 0 && other.thickness_m() >= kLeastBulkM) ||
        (was.has_come && was.born - other.born > 2 * MapMoment::kSettledMs))
      return;
    Erase(other);
  });
}

// Lists in `gone_` the marks that belong, and are joined to a place through such marks.
void Solids::Gather(const Eigen::Vector2f& place_m, auto belongs) {
  constexpr float kLongestThingM = 2.5F;
  gone_.clear();
  const auto gather = [&](const Eigen::Vector2f& from_m) {
    marks_.ForEachNear(from_m, kLimbM, [&](Mark& other) {
      if (other.is_gathered || (other.place_m - place_m).norm() > kLongestThingM || !belongs(other)) return;
      other.is_gathered = true;
      gone_.push_back(&other);
    });
  };
  gather(place_m);
  for (std::size_t i = 0; i < gone_.size(); ++i) gather(gone_[i]->place_m);  // NOLINT(modernize-loop-convert)
  for (Mark* const mark : gone_) mark->is_gathered = false;
}

void Solids::Forget(const MapCell& cell, const MapMoment& moment) {
  const auto is_remembered = [&](const Mark& mark) {
    return Stamp(moment.time) - mark.hit > 2 * moment.live_ms();
  };
  std::optional<Eigen::Vector2f> place_m;
  marks_.ForEachIn(cell, [&](Mark& mark) {
    if (!is_remembered(mark)) return;
    place_m = mark.place_m;
    Erase(mark);
  });
  if (!place_m) return;
  Gather(*place_m, [&](const Mark& mark) {
    bool is_in_view = false;
    marks_.ForEachNear(mark.place_m, kTouchingM,
                       [&](const Mark& other) { is_in_view |= !is_remembered(other); });
    return !is_in_view;
  });
  for (Mark* const mark : gone_) Erase(*mark);
}

void Solids::Review(std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment,
                    Stamp reviewed) {
  const float kept_m = moment.reach_m + 1;
  gone_.clear();
  for (Mark& mark : marks_.all()) {
    if (!mark.is_used || moment.IsLive(mark)) continue;
    if ((mark.place_m - moment.vehicle_m).squaredNorm() > kept_m * kept_m) {
      marks_.Remove(mark);
    } else {
      ReviewMissed(mark, views, moment);
    }
  }
  movers_.Follow(moment, reviewed);
  std::erase_if(gone_, [&](Mark* const mark) {
    return !mark->is_used || movers_.StandsInForLost(*mark) || StaysOverhead(*mark, moment);
  });
  for (Mark* const mark : gone_) {
    if (mark->is_used) Dismiss(*mark, moment);
  }
}

}  // namespace lookout
