#include "core/map/terrain.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// Between rings that lie farther apart, a whole ramp or a whole pit has room.
constexpr float kWidestJudgedGapM = 2.5F;

// An edge may lie this near to a ring that seems to be beside it.
constexpr float kEdgeMarginM = 0.12F;

// Of a step. Between this and a whole one, the floor is neither cleared nor blamed.
constexpr float kSmoothShare = 0.75F;

// Slopes by the interval that begins at each sample. Where there is none, the floor is taken to go on.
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
    const float after = After(to, before);
    const float gap_m = Gap(from, to);
    const float rise_m = Rise(from, to);
    return rise_m - std::clamp(rise_m, std::min(before, after) * gap_m, std::max(before, after) * gap_m);
  }

 private:
  const FloorProfile& floor_;
};

}  // namespace

void Terrain::Clear(const Stretch& stretch) {
  for (float at_m = stretch.from_m; at_m < stretch.to_m; at_m += cells_.cell_m()) {
    MapCell& cell = cells_.At(stretch.slice.Place(at_m));
    cell.floor_doubt = std::max<std::int8_t>(cell.floor_doubt - 1, kSurelySound);
    if (cell.floor_doubt < 0) cell.fault = FloorFault::kNone;
  }
}

void Terrain::Blame(const Eigen::Vector2i& index, FloorFault fault, float pose_doubt_m) {
  MapCell& cell = cells_[index];
  // Many slices cross a near cell, and a foot that passes must not condemn it.
  if (cell.blamed_turn != turn_) cell.floor_doubt = std::min<std::int8_t>(cell.floor_doubt + 2, kSurelyFaulty);
  cell.blamed_turn = turn_;
  cell.fault = std::max(fault, cell.fault);
  if (cell.floor_doubt <= 0 || cell.is_listed || is_full()) return;
  cell.is_listed = true;
  faults_.push_back({index, pose_doubt_m});
}

void Terrain::ForEachIn(const Stretch& stretch, auto visit) {
  for (float at_m = stretch.from_m; at_m < stretch.to_m; at_m += cells_.cell_m())
    visit(cells_.IndexOf(stretch.slice.Place(at_m)));
}

// It is a step only if no ramp has room for it in the cells that were never seen to carry.
FloorFault Terrain::KindOf(const Stretch& gap, float jump_m, float reach_m) {
  float sound_m = 0;
  ForEachIn({gap.slice, gap.from_m, std::min(gap.to_m, reach_m)}, [&](const Eigen::Vector2i& index) {
    sound_m += cells_[index].floor_doubt < 0 ? cells_.cell_m() : 0;
  });
  const float whole_m = gap.to_m - gap.from_m;
  const float room_m = whole_m - sound_m < cells_.cell_m() / 2 ? whole_m : whole_m - sound_m;
  if (std::abs(jump_m) <= kSteepestRamp * (room_m + cells_.cell_m())) return FloorFault::kUnclear;
  return jump_m > 0 ? FloorFault::kStepUp : FloorFault::kStepDown;
}

// A return so near something that stands may be its foot.
bool Terrain::IsAtFoot(const RaySlice& slice, float range_m) const {
  bool is_at_foot = false;
  cells_.ForEachIn(SquareAround(slice.Place(range_m), 2 * cells_.cell_m()),
                   [&](const Eigen::Vector2i& index) { is_at_foot |= cells_[index].first_mark != 0; });
  return is_at_foot;
}

void Terrain::BlameLikeliest(const Stretch& stretch, FloorFault fault, float pose_doubt_m) {
  // All that were never seen to carry are equally likely.
  int likeliest = fault == FloorFault::kSilent ? 0 : kSurelySound;
  ForEachIn(stretch, [&](const Eigen::Vector2i& index) {
    likeliest = std::clamp<int>(cells_[index].floor_doubt, likeliest, 0);
  });
  ForEachIn(stretch, [&](const Eigen::Vector2i& index) {
    MapCell& cell = cells_[index];
    if (cell.floor_doubt >= likeliest) {
      Blame(index, fault, pose_doubt_m);
    } else if (fault == FloorFault::kSilent) {
      cell.fault = std::max(fault, cell.fault);
    }
  });
}

// Most of it was judged while it was in sight. The rest is in doubt for as long as the levels differ.
void Terrain::JudgeBlindCone(const Stretch& cone, const FloorProfile& floor, float pose_doubt_m) {
  constexpr float kWheelSlopeDoubt = 0.02F;
  constexpr float kLeastDescent = 0.1F;
  const Slopes slopes(floor);
  const float gap_m = slopes.Gap(0, 1);
  if (-floor.samples[1].z_m < kLeastDescent * gap_m) return;
  const float jump_m = slopes.Jump(0, 1);
  const bool differs = std::abs(jump_m) > step_m_ + kWheelSlopeDoubt * gap_m;
  // What rises may be the foot of something, until the next rings show that it is as level as a floor.
  const bool is_floor = floor.samples.size() > 3 && std::abs(slopes.Before(2) - slopes.Before(3)) < kWheelSlopeDoubt;
  if (differs && jump_m > 0 && !is_floor) return;
  if (!differs && !doubts_cone_) return;
  for (float at_m = 0; at_m < cone.to_m; at_m += cells_.cell_m()) {
    const Eigen::Vector2i index = cells_.IndexOf(cone.slice.Place(at_m));
    MapCell& cell = cells_[index];
    if (differs && cell.floor_doubt >= 0) Blame(index, FloorFault::kOtherLevel, pose_doubt_m);
    if (!differs && cell.floor_doubt > 0 && cell.fault == FloorFault::kOtherLevel) cell.floor_doubt = 0;
  }
  doubts_cone_ = true;
}

void Terrain::Add(const RaySlice& slice, const FloorProfile& floor, float reach_m, float pose_doubt_m) {
  const auto& samples = floor.samples;
  const Slopes slopes(floor);
  const auto stretch = [&](float from_m, float to_m) {
    return Stretch{slice, from_m, std::min(to_m, reach_m)};
  };
  // Nothing later passes over the lowest ring's own place to clear it.
  const auto between = [&](std::size_t from, std::size_t to) {
    return stretch(samples[from].range_m + (from == 1 ? kEdgeMarginM : 0), samples[to].range_m);
  };
  const auto is_silent = [&](std::size_t from) {
    return floor.void_m > samples[from].range_m &&
           (from + 1 == samples.size() || floor.void_m < samples[from + 1].range_m);
  };

  for (std::size_t i = 1; i + 1 < samples.size() && samples[i].range_m < reach_m; ++i) {
    const float gap_m = slopes.Gap(i, i + 1);
    if (gap_m > kWidestJudgedGapM || is_silent(i) || std::abs(slopes.Jump(i, i + 1)) > kSmoothShare * step_m_)
      continue;
    const float slope = slopes.Before(i + 1);
    const auto margin_m = [&](float other_slope) {
      return std::abs(other_slope - slope) * gap_m > step_m_ / 4 ? kEdgeMarginM : 0;
    };
    Clear(stretch(samples[i].range_m + (i == 1 ? kEdgeMarginM : margin_m(slopes.Before(i))),
                  samples[i + 1].range_m - margin_m(slopes.After(i + 1, slope))));
  }

  for (std::size_t i = 0; i < samples.size() && samples[i].range_m < reach_m; ++i) {
    if (is_silent(i)) {
      constexpr float kLongestVoidM = 1;
      BlameLikeliest(
          stretch(std::max(samples[i].range_m, floor.void_m - kLongestVoidM), floor.void_m + kEdgeMarginM),
 FloorFault::kSilent, pose_doubt_m);
    }
    if (i + 1 == samples.size()) break;
    const float jump_m = slopes.Jump(i, i + 1);
    if (i == 0) {
      JudgeBlindCone(between(0, 1), floor, pose_doubt_m);
    } else if (std::abs(jump_m) > step_m_) {
      if (IsAtFoot(slice, samples[jump_m > 0 ? i + 1 : i].range_m)) continue;
      Stretch where = between(i, i + 1);
      // The floor ends before the place at which the ray fell through its level.
      const FloorProfile::Sample& end = samples[i + 1];
      if (jump_m < 0 && end.z_m - jump_m < 0)
        where.to_m = std::min(where.to_m, end.range_m * (end.z_m - jump_m) / end.z_m + 2 * kEdgeMarginM);
      BlameLikeliest(where, KindOf({slice, samples[i].range_m, end.range_m}, jump_m, reach_m), pose_doubt_m);
    } else if (i + 2 < samples.size() && slopes.Gap(i, i + 2) < kWidestJudgedGapM) {
      // A ring on a step's face parts it in two.
      const float whole_m = slopes.Jump(i, i + 2);
      if (std::abs(whole_m) > step_m_ && std::abs(slopes.Jump(i + 1, i + 2)) <= step_m_ && !IsAtFoot(slice, samples[whole_m > 0 ? i + 2 : i].range_m))
        BlameLikeliest(between(i, i + 2), FloorFault::kUnclear, pose_doubt_m);
    }
  }
}

void Terrain::Tidy(const Eigen::Vector2f& vehicle_m, float reach_m) {
  turn_ = turn_ % 15 + 1;
  doubts_cone_ = false;
  std::erase_if(faults_, [&](const Fault& fault) {
    MapCell& cell = cells_[fault.index];
    doubts_cone_ |= cell.fault == FloorFault::kOtherLevel;
    if ((cells_.MiddleOf(fault.index) - vehicle_m).squaredNorm() > reach_m * reach_m) cell.floor_doubt = 0;
    cell.is_listed = cell.floor_doubt > 0;
    return !cell.is_listed;
  });
}

}  // namespace lookout
