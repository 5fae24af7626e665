#include "core/smoke/surface_meter.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lookout {
namespace {

// Each cue's log odds fall from `for` at no difference, through zero at `even`, to `against`.
constexpr float kJitterEvenM = 0.022F;
constexpr float kJitterFor = 0.9F;
constexpr float kJitterAgainst = 1.2F;
constexpr float kUprightEvenM = 0.006F;
constexpr float kUprightFor = 0.8F;
constexpr float kUprightAgainst = 0.5F;
constexpr float kSetbackM = 0.04F;
constexpr float kLeaning = 0.075F;
constexpr float kSteadyEvenM = 0.02F;
constexpr float kSteadyFor = 1;  // Nothing is held against a change, since solids move too.

// Every return costs this much, so that a dense cloud cannot become solid by chance.
constexpr float kCostOfReturn = 0.06F;

// Rings that are closer together than this meet the same wisp, and their agreement proves less.
constexpr float kTellingRingGapM = 0.125F;

constexpr float kExactRepeatM = 0.0008F;
constexpr float kLongestGapWedges = 2;
constexpr float kLongestJumpM = 0.15F;
constexpr float kPoolDepthM = 0.025F;
constexpr float kPoolDepthPerM = 0.008F;
constexpr float kPoolUnits = 64;  // Whole numbers leave the pool exactly as they came.

float LogOdds(float difference_m, float even_m, float most_for, float most_against) {
  return std::max(-most_against, most_for * (1 - difference_m * difference_m / (even_m * even_m)));
}

}  // namespace

SurfaceMeter::SurfaceMeter(const BeamLayout& beams)
    : rows_(beams.elevations_rad.size() + 2),
      ring_gaps_rad_(rows_.size()),
      last_ranges_mm_(rows_.size() * kColumnsPerWedge * kWedgeCount),
      ranges_mm_(rows_.size() * kColumnsPerWedge) {
  const auto& rings_rad = beams.elevations_rad;
  for (std::size_t row = 1; row <= rings_rad.size(); ++row) {
    const std::size_t above = std::min(row, rings_rad.size() - 1);
    ring_gaps_rad_[row] = rings_rad[above] - rings_rad[above - 1];
  }
  for (int step = 0; step < kSlopeSteps; ++step) {
    const float slope = 2 * (static_cast<float>(step) + 0.5F) / kSlopeSteps - 1;
    row_by_slope_[step] = 1 + NearestRing(beams, {.x_m = 1, .z_m = slope});
  }
}

int SurfaceMeter::SlopeStep(float slope) {
  return std::min(static_cast<int>((std::clamp(slope, -1.0F, 1.0F) + 1) * (kSlopeSteps / 2.0F)),
                  kSlopeSteps - 1);
}

void SurfaceMeter::Measure(WedgeNumber number, std::span<WeakReturn> returns) {
  std::uint16_t* const last_mm = &last_ranges_mm_[WedgeSlot(number) * ranges_mm_.size()];
  std::ranges::fill(ranges_mm_, 0);
  for (WeakReturn& weak : returns) {
    const std::size_t row = row_by_slope_[SlopeStep(weak.slope)];
    weak.ring_gap_rad = ring_gaps_rad_[row];
    const double position = static_cast<double>(number) + weak.side;
    const float smoothness = ExtendStrand(rows_[row], position, weak);
    if (weak.is_copy) continue;

    const int column = std::clamp(static_cast<int>(weak.side * kColumnsPerWedge), 0, kColumnsPerWedge - 1);
    const std::size_t beam = column * rows_.size() + row;
    ranges_mm_[beam] = static_cast<std::uint16_t>(1000 * weak.range_m);
    const float change_m = weak.range_m - static_cast<float>(last_mm[beam]) / 1000;
    const float steadiness = LogOdds(change_m, kSteadyEvenM, kSteadyFor, 0);
    weak.is_steady = steadiness > 0;
    weak.evidence = smoothness + Uprightness(row, position, weak) + steadiness - kCostOfReturn;
  }
  std::ranges::copy(ranges_mm_, last_mm);
}

// Jitter is how far the strand's last return lies off the line from the one before it to this one, so that a
// slanting surface has none.
float SurfaceMeter::ExtendStrand(Row& row, double position, WeakReturn& weak) {
  // Lasers sit a little above or below the centre, which bends their slope close by.
  const float same_laser_slope = 0.001F + 0.003F / (weak.range_m * weak.range_m);
  const auto jump_m = [&](const Strand& strand) {
    const bool follows = std::abs(position - strand.position) < kLongestGapWedges &&
                         std::abs(weak.slope - strand.slope) < same_laser_slope;
    return follows ? std::abs(weak.range_m - strand.range_m) : kGateRangeM;
  };
  const std::array jumps_m{jump_m(row[0]), jump_m(row[1])};
  const std::size_t nearer = jumps_m[1] < jumps_m[0] ? 1 : 0;
  if (jumps_m[nearer] > kLongestJumpM) {
    row[row[1].position < row[0].position ? 1 : 0] = {position, weak.range_m, weak.slope};
    return 0;
  }
  Strand& strand = row[nearer];
  const auto step = static_cast<float>(position - strand.position);
  weak.is_copy = step == 0 && jumps_m[nearer] == 0;
  weak.follows = weak.is_copy && strand.step > 0;
  if (step <= 0) return 0;
  const Strand before = strand;
  strand = {position, weak.range_m, weak.slope, step, weak.range_m - before.range_m};
  weak.follows = true;
  weak.has_jitter = before.step > 0;
  // The weakest echoes are timed in coarse steps, and often repeat exactly.
  if (!weak.has_jitter || std::abs(strand.step_m) < kExactRepeatM) return 0;
  const float jitter_m = (before.step_m * step - strand.step_m * before.step) / (step + before.step);
  return LogOdds(jitter_m, kJitterEvenM, kJitterFor, kJitterAgainst);
}

float SurfaceMeter::Uprightness(std::size_t row, double position, const WeakReturn& weak) const {
  constexpr float kOtherThingM = 0.5F;
  const Row& above = rows_[row + 1];
  const Strand& latest = above[above[1].position > above[0].position ? 1 : 0];
  const float setback_m = std::abs(latest.range_m - weak.range_m);
  if (std::abs(position - latest.position) > 1 || setback_m > kOtherThingM) return 0;
  const float gap_m = weak.range_m * weak.ring_gap_rad;
  return LogOdds(setback_m, kUprightEvenM + kLeaning * gap_m,
                 kUprightFor * std::min(1.0F, gap_m / kTellingRingGapM), 0) -
         (setback_m > kSetbackM + kLeaning * gap_m ? kUprightAgainst : 0);
}

void SurfaceMeter::Pool(std::span<const WeakReturn> returns, int sign) {
  for (const WeakReturn& weak : returns) {
    pool_[kPoolMargin + static_cast<int>(weak.range_m * kPoolBinsPerM)] +=
        sign * static_cast<int>(weak.evidence * kPoolUnits);
  }
}

float SurfaceMeter::SolidityAt(float range_m) const {
  const float depth_m = kPoolDepthM + kPoolDepthPerM * range_m;
  const auto edge = [&](float edge_m) {
    return pool_.begin() + static_cast<int>(edge_m * kPoolBinsPerM + (kPoolMargin + 0.5F));
  };
  return static_cast<float>(std::accumulate(edge(range_m - depth_m), edge(range_m + depth_m), 0)) /
         kPoolUnits;
}

}  // namespace lookout
