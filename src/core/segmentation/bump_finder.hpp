#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <span>

#include "core/segmentation/cell.hpp"
#include "core/segmentation/range_profile.hpp"

namespace lookout {

// A ring that meets something just above its foot rises no more than uneven ground does. But it leaves a
// smooth floor with a jump, stays nearer for no longer than a person lies, and jumps back to where it was.
class BumpFinder {
 public:
  BumpFinder() { Forget(); }

  // Takes the bins where a ring has jumped up out of the ground, as faint obstacles. Where it has come back
  // down, the cells that they left in `grid` are borne out. The ground of `profile` is filled in.
  void Follow(WedgeNumber number, float floor_slope, float ground_thickness_m, std::span<ProfileBin> profile,
              ObstacleGrid& grid);

  // The wedges that come next do not adjoin the last.
  void Forget();

 private:
  // Levels are heights relative to the sensor, with the floor's slope taken out.
  struct Bump {
    WedgeNumber first = 0;
    WedgeNumber last = 0;
    int bin = 0;  // In the last wedge, as are the next two.
    int landing_bin = 0;
    float level_m = 0;
    float floor_level_m = 0;  // Before the jump.
    float highest_step_m = 0;

    [[nodiscard]] float length_m() const {
      return static_cast<float>(last - first) * kWedgeRad * BinRange(bin);
    }
  };

  [[nodiscard]] std::optional<float> FloorLevel(WedgeNumber wedge, const Bump& bump) const;
  [[nodiscard]] std::optional<float> BeginOrExtend(Bump here, float least_step_m);
  void BearOutIfEnded(const Bump& bump, WedgeNumber number, ObstacleGrid& grid) const;

  // The ground in each bin of the last few wedges; infinite where none was seen.
  static constexpr int kKeptWedges = 8;
  std::array<std::array<float, kBinCount>, kKeptWedges> levels_m_{};

  // Ground with more bumps abreast than this is rough, and the rest are taken for part of it.
  boost::container::static_vector<Bump, 16> open_;
};

}  // namespace lookout
