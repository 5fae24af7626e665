#include "core/segmentation/bump_finder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lookout {
namespace {

constexpr float kNoLevel = std::numeric_limits<float>::infinity();
// The ground's thickness is this much more than the least step: 1.2 cm on a smooth floor, 5.2 cm on a rough
// one.
constexpr float kThicknessToSpareM = 0.028F;
constexpr float kLeastJumpM = 0.04F;  // In range. Under a steep beam, its noise would pass for a step.
constexpr float kHighestBumpM = 0.2F;
constexpr float kLongestBumpM = 2;
constexpr float kDeepestBumpM = 0.5F;

// One ring cannot tell the foot of a face from the top of something flat, so it must rise above what is made
// to be driven over: a paving slab or a mat, and if it is as wide as a car's track, a speed cushion.
constexpr float kThickestSlabM = 0.03F;
constexpr float kNarrowestCushionM = 1.4F;
constexpr float kHighestCushionM = 0.08F;

// Of the step, the share by which the floor may differ before it, and from one side of it to the other.
constexpr float kUnevenBeforeShare = 0.25F;
constexpr float kUnevenAcrossShare = 0.4F;

// The wedge next to a bump may hold its rounded edge, so the floor is looked for in the one after.
constexpr int kEdgeWedges = 2;

// Whether the ground close behind the first of `onward` rises more steeply still, as at the foot of a ramp.
bool GoesOnRising(std::span<const ProfileBin> onward, int landing_bin) {
  const auto behind =
      std::ranges::find_if(onward, [=](const ProfileBin& bin) { return bin.bin > landing_bin; });
  return behind != onward.end() && behind->is_ground && behind->surprise_m > 0 &&
         behind->range_m < onward.front().range_m + kLongestBumpM;
}

}  // namespace

void BumpFinder::Forget() {
  for (auto& levels_m : levels_m_) levels_m.fill(kNoLevel);
  open_.clear();
}

// The first ground that another wedge shows between a bump and where its beam would have landed.
std::optional<float> BumpFinder::FloorLevel(WedgeNumber wedge, const Bump& bump) const {
  const auto& levels_m = levels_m_[WedgeSlot(wedge) % kKeptWedges];
  for (int bin = std::max(bump.bin - 1, 0); bin <= bump.landing_bin; ++bin) {
    if (levels_m[bin] != kNoLevel) return levels_m[bin];
  }
  return std::nullopt;
}

// Returns the height of the step, if this is on a bump.
std::optional<float> BumpFinder::BeginOrExtend(Bump here, float least_step_m) {
  for (Bump& bump : open_) {
    const float step_m = here.level_m - bump.floor_level_m;
    if (std::abs(BinRange(here.bin) - BinRange(bump.bin)) > kDeepestBumpM || step_m < least_step_m) continue;
    here.first = bump.first;
    here.floor_level_m = bump.floor_level_m;
    here.highest_step_m = std::max(step_m, bump.highest_step_m);
    bump = here;
    return step_m;
  }
  const std::optional<float> floor_level_m = FloorLevel(here.first - kEdgeWedges, here);
  if (!floor_level_m) return std::nullopt;
  const float step_m = here.level_m - *floor_level_m;
  if (step_m < least_step_m || open_.size() == open_.capacity()) return std::nullopt;
  for (int back = kEdgeWedges + 1; back < kKeptWedges - 1; ++back) {
    const float earlier_m = FloorLevel(here.first - back, here).value_or(kNoLevel);
    if (std::abs(earlier_m - *floor_level_m) > kUnevenBeforeShare * step_m) return std::nullopt;
  }
  here.floor_level_m = *floor_level_m;
  here.highest_step_m = step_m;
  open_.push_back(here);
  return step_m;
}

void BumpFinder::BearOutIfEnded(const Bump& bump, WedgeNumber number, ObstacleGrid& grid) const {
  if (bump.highest_step_m < (bump.length_m() < kNarrowestCushionM ? kThickestSlabM : kHighestCushionM))
    return;
  const float misfit_m = FloorLevel(number, bump).value_or(kNoLevel) - bump.floor_level_m;
  if (std::abs(misfit_m) > kUnevenAcrossShare * (bump.level_m - bump.floor_level_m)) return;
  for (WedgeNumber wedge = bump.first; wedge <= bump.last; ++wedge) {
    for (Cell& cell : grid[wedge].cells)
      cell.faint &= std::abs(cell.near_m - BinRange(bump.bin)) > kDeepestBumpM;
  }
}

void BumpFinder::Follow(WedgeNumber number, float floor_slope, float ground_thickness_m,
                        std::span<ProfileBin> profile, ObstacleGrid& grid) {
  auto& levels_m = levels_m_[WedgeSlot(number) % kKeptWedges];
  levels_m.fill(kNoLevel);
  const float least_step_share = 1 - kThicknessToSpareM / ground_thickness_m;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    ProfileBin& bin = profile[i];
    if (!bin.is_ground) continue;
    const float level_m = bin.lowest_m - floor_slope * bin.range_m;
    std::optional<float> step_m;
    if (bin.surprise_m > least_step_share * bin.ground_thickness_m && bin.surprise_m < kHighestBumpM &&
        level_m < 0) {
      const float descent = -level_m / bin.range_m;
      const float least_step_m = std::max(least_step_share * bin.ground_thickness_m, kLeastJumpM * descent);
      const int landing_bin =
          std::min(RangeBin(bin.range_m + (bin.surprise_m + least_step_m) / descent) + 1, kBinCount - 1);
      if (!GoesOnRising(profile.subspan(i), landing_bin)) {
        step_m = BeginOrExtend({number, number, bin.bin, landing_bin, level_m}, least_step_m);
      }
    }
    if (!step_m) {
      levels_m[bin.bin] = level_m;
      continue;
    }
    bin.is_ground = false;
    bin.faint = true;
    bin.ground_m = bin.lowest_m - *step_m;
  }

  const auto is_over = [&](const Bump& bump) {
    if (bump.length_m() > kLongestBumpM || bump.last - bump.first > kWedgeCount / 4) return true;
    if (number - bump.last < kEdgeWedges) return false;
    BearOutIfEnded(bump, number, grid);
    return true;
  };
  open_.erase(std::ranges::remove_if(open_, is_over).begin(), open_.end());
}

}  // namespace lookout
