#pragma once

#include <array>

#include "core/smoke/sector.hpp"
#include "core/smoke/weak_return.hpp"

namespace lookout {

// Where the last turn met returns that nothing solid explains. A few turn up in any clear scan; many together
// are an obscurant.
class HazeMap {
 public:
  // The weight of such returns, and their brightness.
  struct Haze {
    float weight = 0;
    float weighted_intensity = 0;
    float lone_weight = 0;  // Flakes come one by one, and smoke in sheets.

    void operator+=(const Haze& other) {
      weight += other.weight;
      weighted_intensity += other.weighted_intensity;
      lone_weight += other.lone_weight;
    }
  };
  using ByMetre = std::array<Haze, kGateRangeM>;

  // What lies around each range of one sector.
  struct Surroundings {
    std::array<float, kGateRangeM> close_weight{};  // Within a metre or two.
    ByMetre wide{};                                 // At any range, and farther to the sides.
  };

  void Renew(SectorNumber sector, const ByMetre& haze);

  [[nodiscard]] Surroundings Around(SectorNumber sector) const;

 private:
  std::array<ByMetre, kSectorCount> sectors_{};
};

}  // namespace lookout
