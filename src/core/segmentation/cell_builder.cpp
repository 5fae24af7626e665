#include "core/segmentation/cell_builder.hpp"

#include <limits>

namespace lookout {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();
constexpr float kFootM = 0.04F;
constexpr float kKerbHeightM = 0.3F;
constexpr float kWetFloorWithinM = 2;
constexpr float kUnseenGroundSlope = 0.03F;

float GroundTop(const ProfileBin& bin) {
  if (bin.faint) return (bin.ground_m + bin.lowest_m) / 2;
  // The farther from where ground was seen, the less is taken for it.
  const float doubt_m = kUnseenGroundSlope * bin.ground_distance_m;
  // At the foot of something upright little is ground, and if it stands lower than was thought, so does the
  // ground.
  // But not where the ground is seen close by: what reaches beneath that is its mirror image in a wet floor.
  const bool is_mirrored =
      bin.lowest_m < bin.ground_m - kKerbHeightM && bin.ground_distance_m < kWetFloorWithinM;
  if (bin.upright && !is_mirrored) return std::min(bin.ground_m, bin.lowest_m) + kFootM - doubt_m;
  return bin.ground_m + bin.ground_thickness_m - doubt_m;
}

void MeasureCells(ObstacleWedge& obstacles) {
  // Two products give range, side and z at once.
  const Eigen::Array4f straight(obstacles.along.x(), obstacles.across.y(), 1, 0);
  const Eigen::Array4f crosswise(obstacles.along.y(), obstacles.across.x(), 0, 0);
  const auto range_side_and_z = [&](const Point& point) -> Eigen::Array4f {
    return Eigen::Array4f::Map(&point.x_m) * straight +
           Eigen::Array4f(point.y_m, point.x_m, point.z_m, point.intensity) * crosswise;
  };
  const Point* point = obstacles.points.data();
  for (Cell& cell : obstacles.cells) {
    Eigen::Array4f least = Eigen::Array4f::Constant(kUnbounded);
    Eigen::Array4f most = -least;
    for (const Point* const end = point + cell.point_count; point != end; ++point) {
      const Eigen::Array4f place = range_side_and_z(*point);
      least = least.min(place);
      most = most.max(place);
    }
    const float per_metre_rad = 2 / std::max(least[0] + most[0], 0.01F);
    cell.near_m = least[0];
    cell.far_m = most[0];
    cell.from_rad = least[1] * per_metre_rad;
    cell.to_rad = most[1] * per_metre_rad;
    cell.bottom_m = least[2];
    cell.top_m = most[2];
  }
}

}  // namespace

CellBuilder::CellBuilder(float beam_spacing_rad, std::size_t wedge_capacity, PointLabelSink* labels)
    : beam_spacing_rad_(beam_spacing_rad), labels_(labels) {
  raised_.reserve(WordsFor(wedge_capacity));
}

template <typename Item>
void CellBuilder::Distribute(const BinnedReturns& returns, const std::vector<Item>& items,
                             std::span<const Cell> cells, std::vector<Item>& kept) {
  kept.resize(cells.empty() ? 0 : cells.back().first_point + cells.back().point_count);
  for (const Cell& cell : cells) bins_[cell.bin].next_point = cell.first_point;
  const std::int32_t* const bin_of = returns.bins.data();
  const float* const z_m = returns.z_m.data();
  const Item* const from = items.data();
  Item* const to = kept.data();
  ForEachIndex(raised_, [&](std::size_t i) {
    Bin& bin = bins_[bin_of[i]];
    if (z_m[i] <= bin.overhead_m) to[bin.next_point++] = from[i];
  });
}

void CellBuilder::Build(WedgeNumber number, const Wedge& wedge, const RangeProfile& profile, float headroom_m,
                        ObstacleWedge& obstacles) {
  for (const ProfileBin& measured : profile.bins()) {
    ground_tops_m_[measured.bin] = GroundTop(measured);
    bins_[measured.bin] = {
        .overhead_m = measured.ground_m + headroom_m + kUnseenGroundSlope * measured.ground_distance_m,
        .standing_top_m = -kUnbounded,
        .overhead_bottom_m = kUnbounded};
  }
  const BinnedReturns& returns = profile.returns();
  MarkAbove(returns, ground_tops_m_, raised_);
  Tally(returns);
  LayOutCells(number, profile.bins(), obstacles.cells);
  obstacles.along = wedge.along;
  obstacles.across = wedge.across;
  Distribute(returns, wedge.points, obstacles.cells, obstacles.points);
  MeasureCells(obstacles);
  if (labels_ == nullptr) return;
  Distribute(returns, wedge.indices, obstacles.cells, obstacles.indices);
  LabelTheRest(wedge, returns);
}

void CellBuilder::Tally(const BinnedReturns& returns) {
  ForEachIndex(raised_, [&](std::size_t i) {
    Bin& bin = bins_[returns.bins[i]];
    const float z_m = returns.z_m[i];
    if (z_m <= bin.overhead_m) {
      bin.standing_top_m = std::max(bin.standing_top_m, z_m);
      ++bin.standing_count;
    } else {
      bin.overhead_bottom_m = std::min(bin.overhead_bottom_m, z_m);
      ++bin.overhead_count;
    }
  });
}

void CellBuilder::LayOutCells(WedgeNumber number, std::span<const ProfileBin> profile,
                              std::vector<Cell>& cells) {
  cells.clear();
  std::uint32_t point_count = 0;
  for (const ProfileBin& measured : profile) {
    Bin& bin = bins_[measured.bin];
    if (bin.standing_count == 0) continue;
    // A wall or a pole keeps its whole height; a person does not gain the branch above them.
    const float widest_gap_m = 0.15F + 1.5F * beam_spacing_rad_ * measured.range_m;
    const bool crowned = bin.overhead_bottom_m - bin.standing_top_m < widest_gap_m;
    if (crowned) bin.overhead_m = kUnbounded;
    const bool is_flat = bin.standing_top_m <= measured.lowest_m + measured.ground_thickness_m;
    cells.push_back({.wedge = number,
                     .bin = measured.bin,
                     .first_point = point_count,
                     .point_count = bin.standing_count + (crowned ? bin.overhead_count : 0),
                     .ground_m = measured.ground_m,
                     .low = bin.standing_top_m - measured.ground_m < kKerbHeightM || measured.may_be_ground,
                     .may_be_ground = measured.may_be_ground,
                     .faint = measured.faint && is_flat});
    point_count += cells.back().point_count;
  }
}

void CellBuilder::LabelTheRest(const Wedge& wedge, const BinnedReturns& returns) const {
  for (std::size_t i = 0; i < returns.count; ++i) {
    if (returns.z_m[i] <= ground_tops_m_[returns.bins[i]]) {
      labels_->OnLabel(wedge.indices[i], PointLabel::kGround, std::nullopt);
    } else if (returns.z_m[i] > bins_[returns.bins[i]].overhead_m) {
      labels_->OnLabel(wedge.indices[i], PointLabel::kObstacle, std::nullopt);
    }
  }
}

}  // namespace lookout
