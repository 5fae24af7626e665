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

// What has been in one place for this long stands there.
constexpr std::int32_t kSettledMs = 700;

// From one part of a body to the next, and to where it is a turn later.
constexpr float kTouchingM = 0.2F;
constexpr float kLimbM = 0.35F;
constexpr float kStrideM = 0.55F;

// Less than two rings of something is too little to be missed.
constexpr float kLeastBulkM = 0.1F;
constexpr float kLeastRiseM = 0.15F;
constexpr std::uint8_t kDisproofsNeeded = 2;

bool IsLive(const Mark& mark, const MapMoment& moment) {
  return Stamp(moment.time) - mark.hit <= moment.live_ms();
}
bool IsYoung(const Mark& mark, const MapMoment& moment) {
  return Stamp(moment.time) - mark.born < kSettledMs;
}

// Without fresh proof now and then, one error would run along a whole rack.
void HandOnMotion(const Mark& from, Mark& to) {
  constexpr std::uint8_t kMostHearsay = 2;
  if (!from.moves || from.hearsay >= kMostHearsay || (to.moves && to.hearsay <= from.hearsay)) return;
  to.moves = to.has_come = true;
  to.hearsay = from.hearsay + 1;
}

bool HasNeighbour(const RaySlice& slice, std::size_t row, float range_m) {
  return std::abs(slice.rays[row].range_m - range_m) < kTouchingM;
}

}  // namespace

Solids::Solids(CellGrid& cells, HiddenThings& hidden) : cells_(cells), hidden_(hidden), marks_(cells) {
  gone_.reserve(65535);
}

void Solids::Add(const Sighting& sighting, const MapMoment& moment) {
  const RaySlice& slice = sighting.view.At(sighting.index, 0);
  const FloorProfile& floor = sighting.floor;
  const std::span<const ViewRay> rays = slice.rays;
  const auto place_of = [&](std::size_t row) -> Eigen::Vector2f {
    const Point& point = sighting.view.returns()[row];
    return slice.origin_m.head<2>() + Turned(sighting.heading, {point.x_m, point.y_m});
  };
  const auto is_absent = [&](std::size_t row) {
    return row >= rays.size() || floor.fates[row] == Fate::kAbsent;
  };

  for (std::size_t row = 0; row < rays.size(); ++row) {
    const std::size_t first = row;
    const float range_m = rays[first].range_m;
    if (floor.fates[first] != Fate::kSolid || range_m > moment.reach_m) continue;
    const float floor_m = floor.HeightAt(range_m);
    if (rays[first].z_m() - floor_m > moment.headroom_m) continue;
    float intensity = sighting.view.returns()[first].intensity;
    while (row + 1 < rays.size() && floor.fates[row + 1] == Fate::kSolid &&
           std::abs(rays[row + 1].range_m - range_m) < kFaceDepthM &&
           rays[row + 1].z_m() - rays[row].z_m() < kFaceGapM)
      intensity = std::max(intensity, sighting.view.returns()[++row].intensity);

    Mark mark{.place_m = place_of(first),
              .bottom_m = slice.origin_m.z() + rays[first].z_m(),
              .top_m = slice.origin_m.z() + rays[row].z_m(),
              .floor_m = slice.origin_m.z() + floor_m,
              .pose_doubt_m = moment.pose_doubt_m,
              .born = Stamp(slice.time),
              .hit = Stamp(slice.time)};
    mark.bulk_m = mark.thickness_m();
    mark.last_top_m = is_absent(row + 1) ? INFINITY : mark.top_m;
    const bool is_single = first == row && sighting.view.is_single(row);
    mark.is_faint = intensity <= kBrightestHaze && (sighting.is_hazy || (sighting.has_flakes && is_single));
    mark.is_flake = mark.is_faint && is_single;
    mark.is_lone = is_single && !HasNeighbour(sighting.view.At(sighting.index - 1, 0), row, range_m) &&
                   !HasNeighbour(sighting.view.At(sighting.index + 1, 0), row, range_m);
    mark.floats = !is_absent(first - 1) && rays[first - 1].range_m > range_m + kLimbM;
    mark.is_at_rim = first == row && (is_absent(row - 1) || is_absent(row + 1));
    Put(mark, mark.floats && is_absent(row + 1), sighting, moment);
  }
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
    mark.moves = ProbeMark(mark, sighting.view, kPassesAgo, since, moment.still_since < since).finding ==
                 Finding::kPassedThrough;
    mark.has_come = mark.moves;
    if (same == nullptr || mark.moves) {
      if (!marks_.Add(mark)) overflowed_ = moment.time;
      return;
    }
  }
  const bool is_new_turn = mark.hit - same->hit > moment.live_ms() / 3;
  if (is_new_turn && same->turns < UINT8_MAX) ++same->turns;
  same->is_lone = same->is_lone && mark.is_lone && same->turns < 3;
  same->is_faint = same->is_faint && mark.is_faint && same->turns < kSolidAfterTurns;
  same->is_flake = same->is_flake && mark.is_flake && !is_new_turn;
  same->is_at_rim = mark.is_at_rim && (is_new_turn || same->is_at_rim);
  same->floats = mark.floats && (is_new_turn || same->floats);
  if (is_new_turn) same->risen_to_m = 0;
  if (hangs && mark.bottom_m > same->bottom_m + kLeastRiseM) same->risen_to_m = mark.top_m - same->bottom_m;
  same->place_m = mark.place_m;
  same->bottom_m = std::min(same->bottom_m, mark.bottom_m);
  same->top_m = std::max(same->top_m, mark.top_m);
  same->last_top_m = is_new_turn ? mark.top_m : std::max(same->last_top_m, mark.top_m);
  same->floor_m = mark.floor_m;
  same->bulk_m = std::max(same->bulk_m, mark.bulk_m);
  same->pose_doubt_m = mark.pose_doubt_m;
  same->hit = mark.hit;
  same->misses = same->disproofs = same->crossed = 0;
  same->has_heir = same->is_overhead = false;
}

// Hands what is known of it on to what is new nearby.
bool Solids::FindHeirs(const Mark& mark, const MapMoment& moment) {
  const float unwatched_s = static_cast<float>(Stamp(moment.time) - mark.hit - 2 * moment.live_ms()) / 1000;
  const float reach_m = kStrideM + HiddenThings::kWalkingMps * std::clamp(unwatched_s, 0.0F, 1.0F);
  bool has_heir = false;
  marks_.ForEachNear(mark.place_m, reach_m, [&](Mark& other) {
    if (!IsLive(other, moment) || other.is_lone) return;
    const bool is_young = IsYoung(other, moment);
    has_heir |= is_young || (other.place_m - mark.place_m).squaredNorm() < kTouchingM * kTouchingM;
    if (!is_young) return;
    other.bulk_m = std::max(other.bulk_m, mark.bulk_m);
    other.was_bulky |= mark.was_bulky;
    other.has_come = true;
    if (other.turns <= kDisproofsNeeded) HandOnMotion(mark, other);
  });
  return has_heir;
}

// Whoever passes behind something is not missed.
bool Solids::IsBesideShadow(const Mark& mark, const MapMoment& moment) const {
  const Eigen::Vector2f along = (mark.place_m - moment.vehicle_m).normalized();
  const Eigen::Vector2f aside(-along.y(), along.x());
  return std::ranges::any_of(std::array{-0.25F, -0.12F, 0.12F, 0.25F}, [&](float aside_m) {
    const MapCell& cell = cells_.At(mark.place_m + aside_m * aside - kTouchingM * along);
    return cell.cover == Cover::kShadow &&
           static_cast<float>(cell.lowest_cm) > 100 * (mark.bottom_m - mark.floor_m);
  });
}

// Of somebody who lies at the edge of the blind cone, the beams may meet only a shoulder.
void Solids::NoteFall(const Mark& mark, const MapMoment& moment) {
  constexpr float kUprightM = 0.75F;
  constexpr float kDownM = 0.5F;
  if (!mark.has_come || !(mark.was_upright || mark.last_top_m - mark.floor_m > kUprightM)) return;
  const auto is_heir = [&](const Mark& other) {
    return other.has_come && IsLive(other, moment) && IsYoung(other, moment);
  };
  float tallest_m = 0;
  marks_.ForEachNear(mark.place_m, kStrideM, [&](const Mark& other) {
    if (other.has_come && IsLive(other, moment))
      tallest_m = std::max(tallest_m, other.last_top_m - other.floor_m);
  });
  if (tallest_m == 0) return;
  const Eigen::Vector2f way_m = moment.vehicle_m - mark.place_m;
  const Eigen::Vector2f inward_m = mark.place_m + way_m * std::min(kOverhangM / way_m.norm(), 1.0F);
  const bool is_down = tallest_m < kDownM && cells_.At(inward_m).lowest_cm > kLyingHeightCm;
  marks_.ForEachNear(mark.place_m, kStrideM, [&](Mark& other) {
    other.was_upright |= is_heir(other);
    other.is_down = is_down && IsLive(other, moment) && other.was_upright;
  });
}

// Nothing falls under the beams from high above them in one turn.
bool Solids::MayHaveSunk(const Mark& mark, const MapMoment& moment) const {
  constexpr float kFallingMps = 4.5F;
  const std::int32_t unseen_ms = std::max(Stamp(moment.time) - mark.hit - moment.live_ms(), moment.live_ms());
  return mark.last_top_m - mark.floor_m - kFallingMps * static_cast<float>(unseen_ms) / 1000 <
         static_cast<float>(cells_.At(mark.place_m).lowest_cm) / 100;
}

void Solids::ReviewMissed(Mark& mark, std::span<const std::unique_ptr<RayView>> views,
                          const MapMoment& moment) {
  Probe probe;
  const bool is_same_view = mark.hit - Stamp(moment.still_since) > 0;
  // One ring on a ramp was taken for a solid, until the floor was seen to be there.
  const MapCell& cell = cells_.At(mark.place_m);
  if (cell.floor_level != 0 && mark.top_m - mark.floor_m < 1 &&
      cell.OverFloor(mark.top_m) < moment.step_m * 3 / 4)
    return marks_.Remove(mark);
  for (const auto& view : views) {
    if (!view) continue;
    const Probe own = ProbeMark(mark, *view, 0, moment.time - moment.turn_period * 5 / 4, is_same_view);
    probe = {std::max(probe.finding, own.finding), static_cast<std::uint8_t>(probe.crossed | own.crossed),
             probe.is_spanned || own.is_spanned};
  }
  if (mark.is_doubtful()) return marks_.Remove(mark);
  if (probe.finding == Finding::kUnswept) return;
  if (mark.misses < UINT8_MAX) ++mark.misses;
  if (mark.misses == 1) {
    mark.has_heir = mark.has_come && FindHeirs(mark, moment);
    NoteFall(mark, moment);
    mark.may_have_sunk = !mark.floats && MayHaveSunk(mark, moment);
  }
  if (probe.finding == Finding::kMet) {
    mark.disproofs = mark.crossed = 0;
    if (!mark.moves) return;
  }
  mark.crossed |= probe.crossed;
  // Where the vehicle has only rocked since the last hit, the pose needs no margin.
  const bool is_parked = mark.hit - Stamp(moment.parked_since) > 0 && !mark.is_overhead;
  const bool is_swept_through =
      probe.crossed != 0 && (is_parked ? Probe::Straddle(mark.crossed) : mark.crossed == Probe::kAllBands);
  const bool is_disproved =
      is_swept_through || (mark.is_overhead ? probe.is_spanned : probe.finding == Finding::kPassedThrough);
  if (is_disproved) ++mark.disproofs;
  // Only what was there a moment ago was seen to leave.
  if (mark.misses > kDisproofsNeeded + 1) {
    mark.has_heir = true;
  } else if (!mark.has_heir && (mark.moves || is_disproved)) {
    mark.has_heir = probe.finding == Finding::kMet || FindHeirs(mark, moment) || IsBesideShadow(mark, moment);
  }
  const bool has_moved_on = mark.moves && (mark.has_heir || probe.finding != Finding::kBehindSomething);
  // What rises must have time to meet the next ring.
  constexpr std::uint8_t kDisproofsOverhead = 10;
  if (has_moved_on || mark.disproofs >= (mark.is_overhead ? kDisproofsOverhead : kDisproofsNeeded))
    gone_.push_back(&mark);
}

// Nothing vanishes. Returns true if the mark stays, to stand for what has risen out of the beams.
bool Solids::AccountFor(Mark& mark, const MapMoment& moment) {
  if (!mark.has_heir && mark.may_have_sunk && mark.bulk_m >= kLeastBulkM) {
    hidden_.Hide(mark.place_m, mark.hit);
    marks_.ForEachNear(mark.place_m, kStrideM, [&](Mark& other) {
      if (IsLive(other, moment)) return;
      other.bulk_m = 0;
      other.was_bulky = false;
    });
  }
  const float rim_m = mark.bottom_m + mark.risen_to_m;
  // A chain or a boom slips between the rings as it rises.
  const bool is_barrier = mark.floats && !mark.has_come && mark.turns > 1 && mark.bulk_m < kFaceGapM &&
                          mark.bottom_m - mark.floor_m > kFaceGapM;
  const bool was_seen_to_rise = std::exchange(mark.risen_to_m, 0) > 0;
  if (mark.is_overhead || !(was_seen_to_rise || is_barrier) || rim_m > mark.floor_m + moment.headroom_m)
    return false;
  bool is_carried_off = false;
  marks_.ForEachNear(mark.place_m, kStrideM, [&](const Mark& other) {
    const bool holds = was_seen_to_rise
                           ? IsLive(other, moment) && other.has_come
                           : other.bulk_m >= kFaceGapM && Stamp(moment.time) - other.hit < kSettledMs;
    is_carried_off |= holds && !other.floats;
  });
  if (is_carried_off) return false;
  mark.bottom_m = rim_m;
  mark.top_m = std::max(mark.floor_m + moment.headroom_m, rim_m + kLimbM);
  mark.is_overhead = mark.has_heir = true;
  mark.moves = false;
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
  if (was.moves || was.is_overhead || was.thickness_m() < kLeastRiseM) return;
  // Nothing else could be where it stood. Its other parts go with it, but not what was there before it came.
  cells_.ForEachIn(SquareAround(was.place_m, kTouchingM), [&](const Eigen::Vector2i& index) {
    if (was.has_heir && !was.floats) cells_[index].hidden_cm = 0;
  });
  marks_.ForEachNear(was.place_m, kLimbM, [&](Mark& other) {
    if (IsLive(other, moment) || other.is_overhead ||
        (other.disproofs > 0 && other.thickness_m() >= kLeastRiseM) ||
        (was.has_come && was.born - other.born > 2 * kSettledMs))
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

void Solids::ReviewMover(Mark& mark, const MapMoment& moment) {
  if (!IsYoung(mark, moment)) {
    mark.moves = false;
    return;
  }
  bool has_forebear = false;
  bool is_backed = false;
  marks_.ForEachNear(mark.place_m, kStrideM, [&](Mark& other) {
    if (other.is_doubtful()) return;
    has_forebear |= other.was_bulky && Stamp(moment.time) - other.hit < kSettledMs;
    if (!IsLive(other, moment) || (other.place_m - mark.place_m).squaredNorm() > kLimbM * kLimbM) return;
    is_backed |= other.thickness_m() >= kLeastBulkM;
    if (other.born - reviewed_ > 0) HandOnMotion(mark, other);
  });
  mark.sticks_out = mark.is_at_rim && !is_backed && mark.turns >= 3;
  // It comes out when it first shows as much as would be missed.
  if (mark.bulk_m >= kLeastBulkM && !has_forebear && !IsBesideShadow(mark, moment))
    hidden_.BringOut(mark.place_m, mark.hit);
}

void Solids::Review(std::span<const std::unique_ptr<RayView>> views, const MapMoment& moment) {
  const float kept_m = moment.reach_m + 1;
  for (Mark& mark : marks_.all()) {
    if (!mark.is_used) continue;
    if ((mark.place_m - moment.vehicle_m).squaredNorm() > kept_m * kept_m) {
      marks_.Remove(mark);
    } else if (mark.moves && !mark.is_doubtful() && mark.hit - reviewed_ > 0) {
      ReviewMover(mark, moment);
    }
  }
  gone_.clear();
  for (Mark& mark : marks_.all()) {
    if (mark.is_used && !IsLive(mark, moment)) ReviewMissed(mark, views, moment);
    mark.was_bulky |= mark.bulk_m >= kLeastBulkM;
  }
  std::erase_if(gone_, [&](Mark* const mark) { return AccountFor(*mark, moment); });
  for (Mark* const mark : gone_) {
    if (mark->is_used) Dismiss(*mark, moment);
  }
  reviewed_ = Stamp(moment.time);
}

}  // namespace lookout
