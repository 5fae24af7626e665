#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

#include "segmentation/cell.hpp"
#include "segmentation/point_label.hpp"
#include "segmentation/range_profile.hpp"

namespace lookout {

// Takes the ground and whatever hangs overhead out of a wedge, and packs the rest into cells.
class CellBuilder {
 public:
  CellBuilder(float beam_spacing_rad, std::size_t wedge_capacity, PointLabelSink* labels);

  // `profile` is that of `wedge`, with its ground filled in.
  void Build(WedgeNumber number, const Wedge& wedge, const RangeProfile& profile, float headroom_m,
             ObstacleWedge& obstacles);

 private:
  struct Bin {
    Eigen::Array4f least;  // Of range, side and z.
    Eigen::Array4f most;
    float ground_top_m = 0;  // Returns up to here are ground.
    float overhead_m = 0;    // Returns above this are overhead, unless they crown something that stands.
    float standing_top_m = 0;
    float overhead_bottom_m = 0;
    std::uint32_t standing_count = 0;
    std::uint32_t overhead_count = 0;
    std::uint32_t next_point = 0;
  };

  void FindRaised(const Wedge& wedge, std::span<const std::uint16_t> point_bins);
  std::uint32_t LayOutCells(WedgeNumber number, std::span<const ProfileBin> profile,
                            std::vector<Cell>& cells);
  void FillCells(const Wedge& wedge, std::span<const std::uint16_t> point_bins, ObstacleWedge& obstacles);
  void LabelTheRest(const Wedge& wedge, std::span<const std::uint16_t> point_bins) const;

  float beam_spacing_rad_;
  PointLabelSink* labels_;
  std::array<Bin, kBinCount> bins_{};
  std::vector<std::uint32_t> raised_;  // The wedge's points that are not ground.
};

}  // namespace lookout
