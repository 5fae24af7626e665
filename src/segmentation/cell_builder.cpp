#include "segmentation/cell_builder.hpp"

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

}  // namespace

CellBuilder::CellBuilder(float beam_spacing_rad, std::size_t wedge_capacity, PointLabelSink* labels)
    : beam_spacing_rad_(beam_spacing_rad), labels_(labels) {
  raised_.reserve(wedge_capacity);
}

void CellBuilder::Build(WedgeNumber number, const Wedge& wedge, const RangeProfile& profile, float headroom_m,
                        ObstacleWedge& obstacles) {
  for (const ProfileBin& measured : profile.bins()) {
    Bin& bin = bins_[measured.bin];
    bin.ground_top_m = GroundTop(measured);
    bin.overhead_m = measured.ground_m + headroom_m + kUnseenGroundSlope * measured.ground_distance_m;
    bin.standing_top_m = -kUnbounded;
    bin.overhead_bottom_m = kUnbounded;
    bin.standing_count = 0;
    bin.overhead_count = 0;
  }
  FindRaised(wedge, profile.point_bins());
  const std::uint32_t point_count = LayOutCells(number, profile.bins(), obstacles.cells);
  obstacles.along = wedge.along;
  obstacles.across = wedge.across;
  obstacles.points.resize(point_count);
  if (labels_ != nullptr) obstacles.indices.resize(point_count);
  FillCells(wedge, profile.point_bins(), obstacles);
  if (labels_ != nullptr) LabelTheRest(wedge, profile.point_bins());
}

void CellBuilder::FindRaised(const Wedge& wedge, std::span<const std::uint16_t> point_bins) {
  const std::span<const Point> points = wedge.points;
  raised_.resize(points.size());
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    raised_[count] = i;
    count += static_cast<std::size_t>(points[i].z_m > bins_[point_bins[i]].ground_top_m);
  }
  raised_.resize(count);

  for (const std::uint32_t i : raised_) {
    Bin& bin = bins_[point_bins[i]];
    const float z_m = points[i].z_m;
    if (z_m <= bin.overhead_m) {
      bin.standing_top_m = std::max(bin.standing_top_m, z_m);
      ++bin.standing_count;
    } else {
      bin.overhead_bottom_m = std::min(bin.overhead_bottom_m, z_m);
      ++bin.overhead_count;
    }
  }
}

std::uint32_t CellBuilder::LayOutCells(WedgeNumber number, std::span<const ProfileBin> profile,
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
    bin.next_point = point_count;
    bin.least.setConstant(kUnbounded);
    bin.most.setConstant(-kUnbounded);
    point_count += cells.back().point_count;
  }
  return point_count;
}

void CellBuilder::FillCells(const Wedge& wedge, std::span<const std::uint16_t> point_bins,
                            ObstacleWedge& obstacles) {
  // Local copies, because every store of a vector may alias anything else.
  const Eigen::Array4f per_x(wedge.along.x(), wedge.across.x(), 0, 0);
  const Eigen::Array4f per_y(wedge.along.y(), wedge.across.y(), 0, 0);
  const Eigen::Array4f per_z(0, 0, 1, 0);
  const std::span<const Point> points = wedge.points;
  const std::span<Point> kept = obstacles.points;
  const bool is_labelled = labels_ != nullptr;
  for (const std::uint32_t i : std::span(raised_)) {
    Bin& bin = bins_[point_bins[i]];
    const Point& point = points[i];
    if (point.z_m > bin.overhead_m) continue;
    const Eigen::Array4f place = per_x * point.x_m + per_y * point.y_m + per_z * point.z_m;
    const std::uint32_t position = bin.next_point++;
    kept[position] = point;
    bin.least = bin.least.min(place);
    bin.most = bin.most.max(place);
    if (is_labelled) obstacles.indices[position] = wedge.indices[i];
  }
  for (Cell& cell : obstacles.cells) {
    const Bin& bin = bins_[cell.bin];
    cell.near_m = bin.least[0];
    cell.far_m = bin.most[0];
    const float per_metre_rad = 2 / std::max(cell.near_m + cell.far_m, 0.01F);
    cell.from_rad = bin.least[1] * per_metre_rad;
    cell.to_rad = bin.most[1] * per_metre_rad;
    cell.bottom_m = bin.least[2];
    cell.top_m = bin.most[2];
  }
}

void CellBuilder::LabelTheRest(const Wedge& wedge, std::span<const std::uint16_t> point_bins) const {
  for (std::size_t i = 0; i < wedge.points.size(); ++i) {
    const Bin& bin = bins_[point_bins[i]];
    if (wedge.points[i].z_m <= bin.ground_top_m) {
      labels_->OnLabel(wedge.indices[i], PointLabel::kGround, std::nullopt);
    } else if (wedge.points[i].z_m > bin.overhead_m) {
      labels_->OnLabel(wedge.indices[i], PointLabel::kObstacle, std::nullopt);
    }
  }
}

}  // namespace lookout
