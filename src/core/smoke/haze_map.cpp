#include "core/smoke/haze_map.hpp"

#include <algorithm>
#include <utility>

namespace lookout {
namespace {

// Thick smoke gives few returns in some turns, so this much of a turn's haze is carried into the next.
constexpr float kRemembered = 0.5F;

constexpr int kCloseSectors = 2;

// Close by, the same cloud fills more sectors.
constexpr int kCloseByM = 3;
constexpr int kCloseByWidening = 3;

}  // namespace

void HazeMap::Renew(SectorNumber sector, const ByMetre& haze) {
  ByMetre& kept = sectors_[SectorSlot(sector)];
  for (int metre = 0; metre < kGateRangeM; ++metre) {
    const Haze old = std::exchange(kept[metre], haze[metre]);
    if (old.weight > 1)
      kept[metre] +=
          {kRemembered * old.weight, kRemembered * old.weighted_intensity, kRemembered * old.lone_weight};
  }
}

HazeMap::Surroundings HazeMap::Around(SectorNumber sector) const {
  const auto sum = [&](int aside) {
    ByMetre sums{};
    for (int i = -aside; i <= aside; ++i) {
      const ByMetre& haze = sectors_[SectorSlot(sector + i)];
      for (int metre = 0; metre < kGateRangeM; ++metre) sums[metre] += haze[metre];
    }
    return sums;
  };
  Surroundings around;
  const auto fill = [&](int from_m, int to_m, int aside) {
    const ByMetre close = sum(aside);
    Haze wide;
    for (const Haze& haze : sum(2 * aside)) wide += haze;
    for (int metre = from_m; metre < to_m; ++metre) {
      around.wide[metre] = wide;
      for (int other = std::max(metre - 1, 0); other <= std::min(metre + 1, kGateRangeM - 1); ++other) {
        around.close_weight[metre] += close[other].weight;
      }
    }
  };
  fill(0, kCloseByM, kCloseByWidening * kCloseSectors);
  fill(kCloseByM, kGateRangeM, kCloseSectors);
  return around;
}

}  // namespace lookout
