#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/segmentation/cell.hpp"
#include "core/segmentation/point_label.hpp"
#include "core/segmentation/range_profile.hpp"

namespace lookout {

// Takes the ground and whatever hangs overhead out of a wedge, and packs the rest into cells.
class CellBuilder {
 public:
  CellBuilder(float beam_spacing_rad, std::size_t wedge_capacity, PointLabelSink* labels);

  // `profile` is that of `wedge`, with its ground filled in.
  void Build(WedgeNumber number, const Wedge& wedge, const RangeProfile& profile, float headroom_m,
             ObstacleWedge& obstacles);

 private:
  struct alignas(32) Bin {
    float overhead_m = 0;  // Returns above this are overhead, unless they crown something that stands.
    float standing_top_m = 0;
    float overhead_bottom_m = 0;
    std::uint32_t standing_count = 0;
    std::uint32_t overhead_count = 0;
    std::uint32_t next_point = 0;
  };

  void Tally(const BinnedReturns& returns);
  void LayOutCells(WedgeNumber number, std::span<const ProfileBin> profile, std::vector<Cell>& cells);
  template <typename Item>
  void Distribute(const BinnedReturns& returns, const std::vector<Item>& items, std::span<const Cell> cells,
                  std::vector<Item>& kept);
  void LabelTheRest(const Wedge& wedge, const BinnedReturns& returns) const;

  float beam_spacing_rad_;
  PointLabelSink* labels_;
  HeightByBin ground_tops_m_{};  // Returns up to here are ground.
  std::array<Bin, kBinCount> bins_{};
  ReturnBits raised_;  // The wedge's points that are not ground.
};

}  // namespace lookout
