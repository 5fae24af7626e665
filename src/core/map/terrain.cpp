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
  cell.floor_doubt = std::min<std::int8_t>(cell.floor_doubt + 1, kSurelyFaulty);
  cell.fault = std::max(fault, cell.fault);
  if (cell.floor_doubt <= 0 || cell.is_listed || is_full()) return;
  cell.is_listed = true;
  faults_.push_back({index, pose_doubt_m});
}

// A jump of zero stands for silence.
void Terrain::BlameLikeliest(const Stretch& stretch, float jump_m, bool spares_sound, float pose_doubt_m) {
  const auto each = [&](auto visit) {
    for (float at_m = stretch.from_m; at_m < stretch.to_m; at_m += cells_.cell_m())
      visit(cells_.IndexOf(stretch.slice.Place(at_m)));
  };
  // All that were never seen to carry are equally likely.
  int likeliest = spares_sound ? 0 : kSurelySound;
  each([&](const Eigen::Vector2i& index) {
    likeliest = std::clamp<int>(cells_[index].floor_doubt, likeliest, 0);
  });
  float room_m = 0;
  each([&](const Eigen::Vector2i& index) {
    room_m += cells_[index].floor_doubt >= likeliest ? cells_.cell_m() : 0;
  });

  FloorFault fault = jump_m == 0 ? FloorFault::kSilent : FloorFault::kUnclear;
  if (std::abs(jump_m) > kSteepestRamp * (room_m + cells_.cell_m()))
    fault = jump_m > 0 ? FloorFault::kStepUp : FloorFault::kStepDown;
  each([&](const Eigen::Vector2i& index) {
    MapCell& cell = cells_[index];
    if (cell.floor_doubt >= likeliest) {
      Blame(index, fault, pose_doubt_m);
    } else if (fault == FloorFault::kSilent) {
      cell.fault = std::max(fault, cell.fault);
    }
  });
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
          stretch(std::max(samples[i].range_m, floor.void_m - kLongestVoidM), floor.void_m + kEdgeMarginM), 0,
          true, pose_doubt_m);
    }
    if (i + 1 == samples.size()) break;
    // The blind cone was judged while it was in sight, and the wheels tell the slope there only roughly.
    constexpr float kWheelSlopeDoubt = 0.02F;
    const float least_m = step_m_ + (i == 0 ? kWheelSlopeDoubt * slopes.Gap(0, 1) : 0);
    const float jump_m = slopes.Jump(i, i + 1);
    if (std::abs(jump_m) > least_m) {
      Stretch where = between(i, i + 1);
      // The floor ends before the place at which the ray fell through its level.
      const FloorProfile::Sample& end = samples[i + 1];
      if (jump_m < 0 && end.z_m - jump_m < 0)
        where.to_m = std::min(where.to_m, end.range_m * (end.z_m - jump_m) / end.z_m + 2 * kEdgeMarginM);
      BlameLikeliest(where, jump_m * (where.to_m - where.from_m) / slopes.Gap(i, i + 1), i == 0,
                     pose_doubt_m);
    } else if (i > 0 && i + 2 < samples.size() && slopes.Gap(i, i + 2) < kWidestJudgedGapM) {
      // A ring on a step's face parts it in two.
      const float whole_m = slopes.Jump(i, i + 2);
      if (std::abs(whole_m) > step_m_ && std::abs(slopes.Jump(i + 1, i + 2)) <= step_m_)
        BlameLikeliest(between(i, i + 2), std::copysign(step_m_ / 2, whole_m), false, pose_doubt_m);
    }
  }
}

void Terrain::Tidy(const Eigen::Vector2f& vehicle_m, float reach_m) {
  std::erase_if(faults_, [&](const Fault& fault) {
    MapCell& cell = cells_[fault.index];
    if ((cells_.MiddleOf(fault.index) - vehicle_m).squaredNorm() > reach_m * reach_m) cell.floor_doubt = 0;
    cell.is_listed = cell.floor_doubt > 0;
    return !cell.is_listed;
  });
}

}  // namespace lookout
