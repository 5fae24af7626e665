#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/smoke/sector.hpp"
#include "core/smoke/survey_kernels.hpp"
#include "core/smoke/weak_return.hpp"

namespace lookout {

// Where the last turn met solids. The weak returns on and around them are their dark parts, their glass,
// their edges and their leaves.
class SolidMap {
 public:
  SolidMap();

  // Renews a wedge with its bright returns.
  void Renew(WedgeNumber number, const SortedReturns& returns);

  // Adds a weak return that has been weighed. `is_likely` if it may lie on a surface, firm or not.
  void Add(WedgeNumber number, const WeakReturn& weak, bool is_likely);

  // Whether a solid is right beside it.
  [[nodiscard]] bool Touches(WedgeNumber number, const WeakReturn& weak) const;

  // A quick first look: whether one is in a voxel next to this, in the same wedge or the one before.
  [[nodiscard]] bool Adjoins(WedgeNumber number, std::uint32_t voxel) const {
    const std::size_t bin = voxel / kLevelCount;
    const std::uint64_t levels = LevelsBeside(number, bin) | LevelsBeside(number - 1, bin);
    return (levels << 1 >> (voxel % kLevelCount) & 7) != 0;
  }

  // Whether a solid may be within `depth_m` of it in range, and `sectors` to either side.
  [[nodiscard]] bool IsNear(WedgeNumber number, const WeakReturn& weak, float depth_m, int sectors) const;

  // Whether something nearer rises as high as its beam, which has then gone through glass or between leaves.
  [[nodiscard]] bool Screens(WedgeNumber number, const WeakReturn& weak, const FloorLine& floor) const;

  // Whether the weak returns at its place reach down to the floor, as those of a bush or a black car do.
  [[nodiscard]] bool IsRooted(WedgeNumber number, const WeakReturn& weak) const;

  // The share of the faint returns within a metre or two that lie on surfaces.
  [[nodiscard]] float DarkSolidShare(WedgeNumber number, const WeakReturn& weak) const;

 private:
  __extension__ using Bins = unsigned __int128;
  static_assert(kGateBins == 128);

  struct WedgeSolids {
    std::array<std::uint32_t, kGateBins + 2> levels{};  // A bit each, by bin from 1.
    Bins occupied = 0;
    Bins low = 0;
  };

  struct SectorSolids {
    Bins standing = 0;
    Bins overhead = 0;  // Kept apart, since smoke drifts under ceilings and trees.
    std::array<int, kGateRangeM + 2> faint_counts{};  // By metre from 1.
    std::array<int, kGateRangeM + 2> dark_solid_counts{};
  };

  [[nodiscard]] std::uint32_t LevelsBeside(WedgeNumber number, std::size_t bin) const {
    const auto& levels = wedges_[WedgeSlot(number)].levels;
    return levels[bin] | levels[bin + 1] | levels[bin + 2];
  }
  static Bins Around(const WeakReturn& weak, float depth_m);

  std::vector<WedgeSolids> wedges_;
  std::array<SectorSolids, kSectorCount> sectors_{};
};

}  // namespace lookout
