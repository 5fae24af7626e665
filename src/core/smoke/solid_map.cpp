#include "core/smoke/solid_map.hpp"

#include <algorithm>
#include <bit>

namespace lookout {
namespace {

constexpr float kOverheadM = 2.25F;
constexpr float kTouchM = 0.15F;
constexpr float kTouchPerM = 0.025F;
constexpr float kTouchHeightM = 0.06F;
constexpr float kTouchHeightPerM = 0.015F;
constexpr float kLowM = 0.6F;
constexpr float kRootDepthM = 0.4F;
constexpr int kWedgesAside = 3;

int LevelOf(float height_m) { return std::clamp(static_cast<int>(height_m / kLevelM), 0, kLevelCount - 1); }

std::uint32_t LevelsAround(float height_m, float reach_m) {
  return (2U << LevelOf(height_m + reach_m)) - (1U << LevelOf(height_m - reach_m));
}

}  // namespace

SolidMap::SolidMap() : wedges_(kWedgeCount) {}

SolidMap::Bins SolidMap::Around(const WeakReturn& weak, float depth_m) {
  return (Bins{2} << std::min(RangeBin(weak.range_m + depth_m), kGateBins - 1)) -
         (Bins{1} << RangeBin(std::max(0.0F, weak.range_m - depth_m)));
}

void SolidMap::Renew(WedgeNumber number, const SortedReturns& returns) {
  WedgeSolids& wedge = wedges_[WedgeSlot(number)] = {};
  SectorSolids& sector = sectors_[SectorSlot(SectorOf(number))];
  if (EndsSector(number - 1)) sector = {};

  ForEachIndex(returns.bright, [&](std::size_t index) {
    const auto voxel = static_cast<std::uint32_t>(returns.voxels[index]);
    wedge.levels[voxel / kLevelCount + 1] |= 1U << (voxel % kLevelCount);
  });
  const std::uint32_t overhead_levels = ~0U << LevelOf(kOverheadM);
  const auto bins_with = [&](std::uint32_t levels) {
    return Bins{BinsWith(&wedge.levels[1 + 64], levels)} << 64 | BinsWith(&wedge.levels[1], levels);
  };
  const Bins standing = bins_with(~overhead_levels);
  const Bins overhead = bins_with(overhead_levels);
  wedge.occupied = standing | overhead;
  sector.standing |= standing;
  sector.overhead |= overhead;
}

void SolidMap::Add(WedgeNumber number, const WeakReturn& weak, bool is_likely) {
  WedgeSolids& wedge = wedges_[WedgeSlot(number)];
  SectorSolids& sector = sectors_[SectorSlot(SectorOf(number))];
  const Bins bin = Bins{1} << weak.bin();
  if (weak.is_firm) {
    wedge.levels[weak.bin() + 1] |= 1U << LevelOf(weak.height_m);
    wedge.occupied |= bin;
  }
  if (is_likely) (weak.height_m < kOverheadM ? sector.standing : sector.overhead) |= bin;
  if (weak.height_m < kLowM) wedge.low |= bin;
  if (!weak.is_faint()) return;
  ++sector.faint_counts[weak.metre() + 1];
  if (is_likely) ++sector.dark_solid_counts[weak.metre() + 1];
}

bool SolidMap::Touches(WedgeNumber number, const WeakReturn& weak) const {
  const float reach_m = kTouchM + kTouchPerM * weak.range_m;
  const int aside =
      static_cast<int>(std::clamp(reach_m / (weak.range_m * kWedgeRad), 1.0F, 1.0F * kWedgesAside));
  const int bin = weak.bin();
  std::uint32_t levels = 0;
  for (int i = -aside; i <= aside; ++i) levels |= LevelsBeside(number + i, bin);
  return levels != 0 &&
         (levels & LevelsAround(weak.height_m, kTouchHeightM + kTouchHeightPerM * weak.range_m)) != 0;
}

bool SolidMap::IsNear(WedgeNumber number, const WeakReturn& weak, float depth_m, int sectors) const {
  const float kTallestM = kOverheadM + 0.5F;  // Of what stands and has only its top overhead.
  Bins bins = 0;
  for (int i = -sectors; i <= sectors; ++i) {
    const SectorSolids& sector = sectors_[SectorSlot(SectorOf(number) + i)];
    if (weak.height_m < kTallestM) bins |= sector.standing;
    if (weak.height_m >= kOverheadM) bins |= sector.overhead;
  }
  return (bins & Around(weak, depth_m)) != 0;
}

bool SolidMap::Screens(WedgeNumber number, const WeakReturn& weak, const FloorLine& floor) const {
  const Bins nearer = (Bins{1} << weak.bin()) - 1;
  for (int i = -kWedgesAside; i <= kWedgesAside; ++i) {
    const WedgeSolids& wedge = wedges_[WedgeSlot(number + i)];
    const Bins bins = wedge.occupied & nearer;
    for (const int half : {0, 64}) {
      for (auto left = static_cast<std::uint64_t>(bins >> half); left != 0; left &= left - 1) {
        const int bin = half + std::countr_zero(left);
        const float beam_m = floor.sensor_height_m + (weak.slope - floor.rise) * BinRange(bin);
        // A ceiling above the beam screens nothing.
        const float headroom_m = std::max(0.5F, kOverheadM - beam_m) / 2;
        if ((wedge.levels[bin + 1] & LevelsAround(beam_m + headroom_m, headroom_m + kLevelM)) != 0)
          return true;
      }
    }
  }
  return false;
}

bool SolidMap::IsRooted(WedgeNumber number, const WeakReturn& weak) const {
  Bins low = 0;
  for (int i = -kWedgesAside; i <= kWedgesAside; ++i) low |= wedges_[WedgeSlot(number + i)].low;
  return (low & Around(weak, kRootDepthM)) != 0;
}

float SolidMap::DarkSolidShare(WedgeNumber number, const WeakReturn& weak) const {
  int faint = 0;
  int solid = 0;
  for (int i = -2; i <= 2; ++i) {
    const SectorSolids& sector = sectors_[SectorSlot(SectorOf(number) + i)];
    for (int metre = weak.metre(); metre <= weak.metre() + 2; ++metre) {
      faint += sector.faint_counts[metre];
      solid += sector.dark_solid_counts[metre];
    }
  }
  return static_cast<float>(solid) / static_cast<float>(std::max(faint, 1));
}

}  // namespace lookout
