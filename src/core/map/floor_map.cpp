#include "core/map/floor_map.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// Between rings that lie farther apart, a whole ramp or a whole pit has room.
constexpr float kWidestJudgedGapM = 2.5F;

// An edge may lie this near to a ring that seems to be beside it.
constexpr float kEdgeMarginM = 0.12F;

// Along a flatter ray, the least error of attitude moves its landing far.
constexpr float kLeastDescent = 0.1F;

// Of a step. Between this and a whole one, the floor is neither cleared nor blamed.
constexpr float kSmoothShare = 0.75F;

// Slopes by the interval that begins at each sample. Beyond the last, the floor may go on or level out.
class Slopes {
 public:
  explicit Slopes(const FloorProfile& floor) : floor_(floor) {}

  [[nodiscard]] float Gap(std::size_t from, std::size_t to) const {
    return floor_.samples[to].range_m - floor_.samples[from].range_m;
  }
  [[nodiscard]] float Rise(std::size_t from, std::size_t to) const {
    return floor_.samples[to].z_m - floor_.samples[from].z_m;
  }
  [[nodiscard]] float Before(std::size_t at) const {
    return at == 0 ? floor_.first_slope : Rise(at - 1, at) / Gap(at - 1, at);
  }
  [[nodiscard]] float After(std::size_t at, float otherwise) const {
    return at + 1 < floor_.samples.size() ? Before(at + 1) : otherwise;
  }

  // The rise that no bend from the slope before to the slope after explains.
  [[nodiscard]] float Jump(std::size_t from, std::size_t to) const {
    const float before = Before(from);
    const float after = After(to, 0);
    const float gap_m = Gap(from, to);
    const float rise_m = Rise(from, to);
    return rise_m - std::clamp(rise_m, std::min(before, after) * gap_m, std::max(before, after) * gap_m);
  }

 private:
  const FloorProfile& floor_;
};

bool IsSilentAfter(const FloorProfile& floor, std::size_t sample) {
  return floor.void_m > floor.samples[sample].range_m &&
         (sample + 1 == floor.samples.size() || floor.void_m < floor.samples[sample + 1].range_m);
}

}  // namespace

void FloorMap::Clear(const Stretch& stretch, std::optional<float> z_m, float slope) {
  for (float at_m = stretch.from_m; at_m < stretch.to_m; at_m += cells_.cell_m()) {
    MapCell& cell = cells_.At(stretch.slice.Place(at_m));
    if (cell.floor_doubt > (z_m ? kSurelySound : MapCell::kSeenPlane + 1)) --cell.floor_doubt;
    if (z_m && cell.floor_doubt < 0) cell.floor_doubt = std::min(cell.floor_doubt, MapCell::kSeenPlane);
    if (z_m) cell.floor_level = MapCell::LevelOf(*z_m + slope * at_m);
    if (cell.floor_doubt < 0) cell.fault = FloorFault::kNone;
  }
}

// The slices miss a few cells here and there. No step lies in those between two floors that agree.
bool FloorMap::IsOverlooked(const Eigen::Vector2i& index, bool needs_levels) const {
  constexpr int kWidestCells = 3;
  const auto next_sound = [&](const Eigen::Vector2i& way) -> const MapCell* {
    for (int i = 1; i <= kWidestCells; ++i) {
      if (const MapCell& cell = cells_[index + i * way]; cell.floor_doubt < 0) return &cell;
    }
    return nullptr;
  };
  return std::ranges::any_of(std::array{Eigen::Vector2i(1, 0), Eigen::Vector2i(0, 1)},
                             [&](const Eigen::Vector2i& way) {
                               const MapCell* const one = next_sound(way);
                               const MapCell* const other = one == nullptr ? nullptr : next_sound(-way);
                               if (other == nullptr) return false;
                               // A drop with so short a shadow shows as a jump between two rings.
                               if (one == &cells_[index + way] && other == &cells_[index - way]) return true;
                               if (one->floor_level == 0 || other->floor_level == 0) return !needs_levels;
                               return std::abs(one->LevelOver(*other)) < kSmoothShare * step_m_;
                             });
}

void FloorMap::Blame(const Eigen::Vector2i& index, FloorFault fault) {
  MapCell& cell = cells_[index];
  if (cell.floor_doubt == 0 && fault < FloorFault::kStepUp && IsOverlooked(index, false)) return;
  // Many slices cross a near cell, and a foot that passes must not condemn it.
  if (cell.blamed_turn != turn_)
    cell.floor_doubt = std::min<std::int8_t>(cell.floor_doubt + 2, kSurelyFaulty);
  cell.blamed_turn = turn_;
  cell.fault = std::max(fault, cell.fault);
  if (cell.floor_doubt <= 0 || cell.is_listed || is_full()) return;
  cell.is_listed = true;
  faults_.push_back({index, pose_doubt_m_});
}

void FloorMap::Vouch(const Eigen::Vector2i& index) {
  constexpr int kTrialTurns = 3;
  MapCell& cell = cells_[index];
  const auto fault = cell.floor_doubt > 0 ? std::ranges::find(faults_, index, &Fault::index) : faults_.end();
  if (fault == faults_.end() || (cell.fault < FloorFault::kStepUp && fault->turns_on_trial == 0))
    return TakeAsSound(cell);
  if (fault->turns_on_trial > 0) return;
  cell.fault = FloorFault::kOutOfSight;
  fault->turns_on_trial = kTrialTurns;
}

void FloorMap::ForEachIn(const Stretch& stretch, auto visit) {
  for (float at_m = stretch.from_m; at_m < stretch.to_m; at_m += cells_.cell_m())
    visit(cells_.IndexOf(stretch.slice.Place(at_m)));
}

// A ramp would have to fit into the cells whose slope was never seen, and make the rise that the others lack.
FloorMap::Unseen FloorMap::UnseenOf(const Stretch& gap, float rise_m) {
  Unseen unseen{gap.to_m - gap.from_m, rise_m};
  const MapCell* last = nullptr;
  float run_m = 0;
  ForEachIn(WithinReach(gap.slice, gap.from_m, gap.to_m), [&](const Eigen::Vector2i& index) {
    const MapCell& cell = cells_[index];
    const bool is_known = cell.has_sure_level();
    if (is_known) unseen.length_m -= cells_.cell_m();
    if (is_known && last != nullptr) unseen.rise_m -= cell.LevelOver(*last);
    last = is_known ? &cell : nullptr;
    run_m = cell.floor_doubt < 0 ? 0 : run_m + cells_.cell_m();
    unseen.longest_m = std::max(unseen.longest_m, run_m);
  });
  if (unseen.length_m < cells_.cell_m() / 2) return {gap.to_m - gap.from_m, rise_m};
  return unseen;
}

// Whether the map holds the face of something on which a ring at this height would lie.
bool FloorMap::HasFace(const Stretch& gap, float top_m) {
  bool has_face = false;
  ForEachIn(gap, [&](const Eigen::Vector2i& index) {
    marks_.ForEachIn(cells_[index], [&](const Mark& mark) {
      has_face |= !mark.is_doubtful() && std::abs(mark.top_m - top_m) < step_m_;
    });
  });
  return has_face;
}

// A return so near something that stands may be its foot.
bool FloorMap::IsAtFoot(const RaySlice& slice, float range_m) const {
  bool is_at_foot = false;
  cells_.ForEachIn(SquareAround(slice.Place(range_m), 2 * cells_.cell_m()),
                   [&](const Eigen::Vector2i& index) { is_at_foot |= cells_[index].first_mark != 0; });
  return is_at_foot;
}

void FloorMap::BlameLikeliest(const Stretch& stretch, FloorFault fault) {
  // All that were never seen to carry are equally likely. Only a sure step overrules what was seen.
  int likeliest = fault < FloorFault::kStepUp ? 0 : kSurelySound;
  ForEachIn(stretch, [&](const Eigen::Vector2i& index) {
    likeliest = std::clamp<int>(cells_[index].floor_doubt, likeliest, 0);
  });
  ForEachIn(stretch, [&](const Eigen::Vector2i& index) {
    MapCell& cell = cells_[index];
    if (cell.floor_doubt >= likeliest) {
      Blame(index, fault);
    } else if (fault == FloorFault::kSilent) {
      cell.fault = std::max(fault, cell.fault);
    }
  });
}

// Most of it was judged while it was in sight. The rest is in doubt for as long as the levels differ.
void FloorMap::JudgeBlindCone(const Stretch& cone, const FloorProfile& floor) {
  constexpr float kWheelSlopeDoubt = 0.02F;
  const Slopes slopes(floor);
  const float gap_m = slopes.Gap(0, 1);
  const float jump_m = slopes.Jump(0, 1);
  if (-floor.samples[1].z_m < kLeastDescent * gap_m) return;
  if (std::abs(slopes.Rise(0, 1) - floor.first_slope * gap_m) < step_m_ / 2) {
    // No edge lies here, so none that later shows from another side does. One look in a turn finds the cells.
    const MapCell& sample = cells_.At(cone.slice.Place(cone.to_m * static_cast<float>(turn_) / 4));
    if (sample.floor_doubt > 0 || sample.floor_level != 0) return;
    return ForEachIn(cone, [&](const Eigen::Vector2i& index) {
      if (cells_[index].floor_doubt > 0 || cells_[index].floor_level != 0) return;
      TakeAsSound(cells_[index]);
      if (!keeps_levels_) return;
      const float range_m = (cells_.MiddleOf(index) - cone.slice.origin_m.head<2>()).norm();
      cells_[index].floor_level = MapCell::LevelOf(cone.slice.origin_m.z() + floor.HeightAt(range_m));
    });
  }
  if (std::abs(jump_m) <= step_m_ + kWheelSlopeDoubt * gap_m) return;
  // What rises may be the foot of something, until the next ring shows a floor, or the top of something.
  const auto lowest =
      std::ranges::find_if(floor.fates, [](auto fate) { return fate != FloorProfile::Fate::kAbsent; });
  if (jump_m > 0 && (floor.samples.size() < 3 || *lowest == FloorProfile::Fate::kSolid)) return;
  if (std::abs(UnseenOf(cone, slopes.Rise(0, 1)).rise_m) <= kSmoothShare * step_m_) return;
  // With no floor beyond, the ring is on the far side of a hole, and will soon be above it.
  const FloorFault fault = floor.samples.size() < 3 ? FloorFault::kOutOfSight : FloorFault::kUnclear;
  ForEachIn(cone, [&](const Eigen::Vector2i& index) {
    if (cells_[index].floor_doubt >= 0) Blame(index, fault);
  });
}

// Beyond a crest the rings lie far apart, but each passes over all of the floor on the way there. An edge
// that falls always casts a shadow, so none lies where a ray has landed.
void FloorMap::NoteLandings(const RaySlice& slice, const FloorProfile& floor) {
  for (const FloorProfile::Sample& ring : std::span(floor.samples.data(), floor.samples.size()).subspan(1)) {
    if (ring.range_m > reach_m_ || -ring.z_m < kLeastDescent * ring.range_m) return;
    MapCell& cell = cells_.At(slice.Place(ring.range_m));
    if (cell.has_sure_level() || cell.first_mark != 0 ||
        (cell.floor_doubt > 0 && cell.fault >= FloorFault::kStepUp))
      continue;
    TakeAsSound(cell);
    cell.floor_level = MapCell::LevelOf(slice.origin_m.z() + ring.z_m);
  }
}

void FloorMap::JudgeJump(const RaySlice& slice, const FloorProfile& floor, std::size_t from, std::size_t to) {
  const Slopes slopes(floor);
  const float jump_m = slopes.Jump(from, to);
  const FloorProfile::Sample& start = floor.samples[from];
  const FloorProfile::Sample& end = floor.samples[to];
  if (IsAtFoot(slice, (jump_m > 0 ? end : start).range_m)) return;

  const bool is_between_planes =
      std::abs(slopes.After(to, INFINITY) - slopes.Before(from)) < kSteepestRamp / 3;
  const Stretch gap{slice, start.range_m, end.range_m};
  FloorFault fault = jump_m > 0 ? FloorFault::kStepUp : FloorFault::kStepDown;
  if (jump_m > 0 && HasFace(gap, slice.origin_m.z() + end.z_m)) return;
  const Unseen whole{slopes.Gap(from, to), slopes.Rise(from, to)};
  const auto may_be_ramp = [&](const Unseen& part) {
    return std::min(std::abs(jump_m), std::abs(part.rise_m)) <=
           std::max(kSteepestRamp * (part.length_m + cells_.cell_m()), kSmoothShare * step_m_);
  };
  // Where the shadow of a drop has no room, it is the remembered levels that are wrong.
  const auto leaves_step = [&](const Unseen& part) {
    const float steepest = -floor.samples[1].z_m / floor.samples[1].range_m;
    return !may_be_ramp(part) && (jump_m > 0 || (part.longest_m + cells_.cell_m()) * steepest > step_m_);
  };
  if (may_be_ramp(whole) && !(is_between_planes && leaves_step(UnseenOf(gap, whole.rise_m)))) {
    // Rings that land farther out will have a better look before it gets under them.
    constexpr float kLastLookM = 1;
    const bool is_last_look = start.range_m < floor.samples[1].range_m + kLastLookM;
    fault = jump_m < 0 && is_last_look ? FloorFault::kOutOfSight : FloorFault::kUnclear;
  }
  // Nothing later passes over the lowest ring's own place to clear it.
  Stretch where{slice, start.range_m + (from == 1 ? kEdgeMarginM : 0), std::min(end.range_m, reach_m_)};
  // The floor ends before the place at which the ray fell through its level.
  if (jump_m < 0 && end.z_m - jump_m < 0) {
    const float through_m = end.range_m * (end.z_m - jump_m) / end.z_m;
    where.from_m = std::max(where.from_m, through_m - kWidestJudgedGapM);
    where.to_m = std::min(where.to_m, through_m + 2 * kEdgeMarginM);
  }
  BlameLikeliest(where, fault);
}

void FloorMap::ClearSmoothGaps(const RaySlice& slice, const FloorProfile& floor) {
  const auto& samples = floor.samples;
  const Slopes slopes(floor);
  for (std::size_t i = 1; i + 1 < samples.size() && samples[i].range_m < reach_m_; ++i) {
    const float gap_m = slopes.Gap(i, i + 1);
    if (gap_m > kWidestJudgedGapM || IsSilentAfter(floor, i) ||
        std::abs(slopes.Jump(i, i + 1)) > kSmoothShare * step_m_)
      continue;
    const float slope = slopes.Before(i + 1);
    const auto margin_m = [&](float other_slope) {
      return std::abs(other_slope - slope) * gap_m > step_m_ / 4 ? kEdgeMarginM : 0;
    };
    // Through a bend, the line between two rings may miss the floor by more than a step.
    const float bend =
        std::max(std::abs(slopes.Before(i) - slope), std::abs(slopes.After(i + 1, slope) - slope));
    const float z_m = slice.origin_m.z() + samples[i].z_m - slope * samples[i].range_m;
    Clear(WithinReach(slice, samples[i].range_m + (i == 1 ? kEdgeMarginM : margin_m(slopes.Before(i))),
                      samples[i + 1].range_m - margin_m(slopes.After(i + 1, slope))),
          keeps_levels_ && bend * gap_m < step_m_ ? std::optional(z_m) : std::nullopt, slope);
  }
}

void FloorMap::Add(const RaySlice& slice, const FloorProfile& floor, float reach_m, bool keeps_levels) {
  reach_m_ = reach_m;
  keeps_levels_ = keeps_levels;
  const auto& samples = floor.samples;
  const Slopes slopes(floor);
  ClearSmoothGaps(slice, floor);
  if (keeps_levels) NoteLandings(slice, floor);

  for (std::size_t i = 0; i < samples.size() && samples[i].range_m < reach_m; ++i) {
    if (IsSilentAfter(floor, i)) {
      constexpr float kLongestVoidM = 1;
      BlameLikeliest(WithinReach(slice, std::max(samples[i].range_m, floor.void_m - kLongestVoidM),
                                 floor.void_m + kEdgeMarginM),
                     FloorFault::kSilent);
    }
    if (i + 1 == samples.size()) break;
    if (i == 0) {
      JudgeBlindCone(WithinReach(slice, 0, samples[1].range_m), floor);
    } else if (std::abs(slopes.Jump(i, i + 1)) > step_m_) {
      JudgeJump(slice, floor, i, i + 1);
    } else if (i + 3 < samples.size() && slopes.Gap(i, i + 2) < kWidestJudgedGapM &&
               std::abs(slopes.Jump(i, i + 2)) > step_m_ && std::abs(slopes.Jump(i + 1, i + 2)) <= step_m_) {
      JudgeJump(slice, floor, i, i + 2);  // A ring on a step's face parts it in two.
    }
  }
}

void FloorMap::Tidy(const Eigen::Vector2f& vehicle_m, float pose_doubt_m) {
  const float kept_m = reach_m_ + 1;
  for (Fault& fault : faults_) {
    MapCell& cell = cells_[fault.index];
    if (cell.blamed_turn == turn_) {
      fault.pose_doubt_m = pose_doubt_m_;
    } else if (cell.fault == FloorFault::kUnclear && cell.floor_doubt > 0) {
      --cell.floor_doubt;
    }
    if (cell.fault == FloorFault::kOutOfSight && IsOverlooked(fault.index, true)) cell.floor_doubt = 0;
    if (fault.turns_on_trial == 1 && cell.fault < FloorFault::kStepUp) TakeAsSound(cell);
    fault.turns_on_trial = std::max(fault.turns_on_trial - 1, 0);
    cell.blamed_turn = 0;
    if ((cells_.MiddleOf(fault.index) - vehicle_m).squaredNorm() > kept_m * kept_m) cell.floor_doubt = 0;
    cell.is_listed = cell.floor_doubt > 0;
    if (!cell.is_listed) cell.fault = FloorFault::kNone;
  }
  std::erase_if(faults_, [&](const Fault& fault) { return !cells_[fault.index].is_listed; });
  turn_ = turn_ % 3 + 1;
  pose_doubt_m_ = pose_doubt_m;
}

}  // namespace lookout
