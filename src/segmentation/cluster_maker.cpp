#include "segmentation/cluster_maker.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "geometry/polygon.hpp"
#include "segmentation/cuts.hpp"
#include "segmentation/heading_kernels.hpp"

namespace lookout {
namespace {

// Fewer returns than this stay obstacles but make no cluster: one or two are as often rain or crosstalk.
constexpr std::size_t kFewestClusterPoints = 3;

std::size_t PointCount(CellSpan cells) {
  std::size_t count = 0;
  for (const Cell* cell : cells) count += cell->point_count;
  return count;
}

// Evenly through the returns, so that upright faces, which hold most of them, decide the heading.
HeadingSample SampleForHeading(const ObstacleGrid& grid, CellSpan cells, std::size_t point_count) {
  HeadingSample sample;
  auto cell = cells.begin();
  std::size_t passed = 0;
  for (std::size_t i = 0; i < HeadingSample::kSize; ++i) {
    const std::size_t wanted = (2 * i + 1) * point_count / (2 * HeadingSample::kSize);
    while (wanted >= passed + (*cell)->point_count) passed += (*cell++)->point_count;
    const Point& point = grid[(*cell)->wedge].points[(*cell)->first_point + wanted - passed];
    sample.x_m[i] = point.x_m;
    sample.y_m[i] = point.y_m;
  }
  return sample;
}

}  // namespace

ClusterMaker::ClusterMaker(std::size_t point_capacity, std::size_t cell_capacity, PointLabelSink* labels)
    : labels_(labels) {
  pieces_.reserve(kWedgeCount + kBinCount);
  beyond_gap_.reserve(cell_capacity);
  points_.reserve(point_capacity);
  clusters_.reserve(kUsualMostClusters);
  point_ends_.reserve(kUsualMostClusters);
}

void ClusterMaker::Add(const ObstacleGrid& grid, const CellLinker& linker, const Component& component) {
  DropTaken();
  if (PointCount(component.cells) < kFewestClusterPoints) return Label(grid, component.cells, std::nullopt);
  pieces_.push_back(component);
  while (!pieces_.empty()) {
    const Component piece = pieces_.back();
    pieces_.pop_back();
    CutOrKeep(grid, linker, piece);
  }
}

void ClusterMaker::CutOrKeep(const ObstacleGrid& grid, const CellLinker& linker, const Component& piece) {
  if (piece.cut && CutAtRangeGap(linker, piece.cells)) return;
  TraceSilhouette(grid, piece.cells, silhouette_);
  std::optional<std::size_t> cut = CutIfSurrounding(silhouette_);
  if (!cut) cut = CutAtHollow(silhouette_);
  if (cut) return CutInTwo(piece.cells, silhouette_[*cut].first_cell);

  Cluster cluster;
  cluster.is_piece = piece.cut;
  cluster.footprint = Enclose(silhouette_);
  const float heading_rad = FitHeading(SampleForHeading(grid, piece.cells, PointCount(piece.cells)));
  cluster.box = BoxAround({cluster.footprint.data(), cluster.footprint.size()}, heading_rad);
  cut = CutIfTooWide(silhouette_, cluster.box, std::ranges::all_of(piece.cells, &Cell::low));
  if (cut) return CutInTwo(piece.cells, silhouette_[*cut].first_cell);
  Keep(grid, piece.cells, cluster);
}

// A cut can leave near and far things in one piece that hung together only by way of the other.
bool ClusterMaker::CutAtRangeGap(const CellLinker& linker, CellSpan cells) {
  std::bitset<kBinCount> occupied;
  int nearest = kBinCount;
  int farthest = 0;
  for (const Cell* cell : cells) {
    occupied.set(cell->bin);
    nearest = std::min(nearest, cell->bin);
    farthest = std::max(farthest, cell->bin);
  }
  for (int bin = nearest + 1, before = nearest; bin <= farthest; ++bin) {
    if (!occupied.test(bin)) continue;
    if (BinRange(bin - 1) - BinRange(before) > linker.RadialTolerance(BinRange(bin))) {
      // std::stable_partition would allocate.
      beyond_gap_.clear();
      const auto is_beyond = [=](const Cell* cell) { return cell->bin >= bin; };
      std::ranges::copy_if(cells, std::back_inserter(beyond_gap_), is_beyond);
      std::ranges::copy(beyond_gap_, std::ranges::remove_if(cells, is_beyond).begin());
      CutInTwo(cells, cells.size() - beyond_gap_.size());
      return true;
    }
    before = bin;
  }
  return false;
}

void ClusterMaker::CutInTwo(CellSpan cells, std::size_t first_count) {
  pieces_.push_back({.cells = cells.subspan(first_count), .cut = true});
  pieces_.push_back({.cells = cells.first(first_count), .cut = true});
}

void ClusterMaker::Keep(const ObstacleGrid& grid, CellSpan cells, Cluster& cluster) {
  cluster.number = next_number_++;
  cluster.time = silhouette_[silhouette_.size() / 2].wedge->time;
  cluster.bottom_m = cells.front()->bottom_m;
  cluster.top_m = cells.front()->top_m;
  for (const Cell* cell : cells) {
    cluster.bottom_m = std::min(cluster.bottom_m, cell->bottom_m);
    cluster.top_m = std::max(cluster.top_m, cell->top_m);
    const auto points = std::span(grid[cell->wedge].points).subspan(cell->first_point, cell->point_count);
    points_.insert(points_.end(), points.begin(), points.end());
  }
  // The ground is known best along the front.
  float ground_sum_m = 0;
  for (const Slice& slice : silhouette_) ground_sum_m += slice.nearest->ground_m;
  cluster.ground_m = std::min(ground_sum_m / static_cast<float>(silhouette_.size()), cluster.bottom_m);
  clusters_.push_back(cluster);
  point_ends_.push_back(points_.size());
  Label(grid, cells, cluster.number);
}

void ClusterMaker::Label(const ObstacleGrid& grid, CellSpan cells,
                         std::optional<std::uint32_t> cluster) const {
  if (labels_ == nullptr) return;
  for (const Cell* cell : cells) {
    for (const std::uint64_t index :
         std::span(grid[cell->wedge].indices).subspan(cell->first_point, cell->point_count)) {
      labels_->OnLabel(index, PointLabel::kObstacle, cluster);
    }
  }
}

void ClusterMaker::DropTaken() {
  if (!std::exchange(taken_, false)) return;
  points_.clear();
  clusters_.clear();
  point_ends_.clear();
}

std::span<const Cluster> ClusterMaker::Take() {
  DropTaken();
  // Only now do the points stay where they are: a large cloud makes their buffer grow.
  std::size_t start = 0;
  for (std::size_t i = 0; i < clusters_.size(); ++i) {
    clusters_[i].points = std::span(points_).subspan(start, point_ends_[i] - start);
    start = point_ends_[i];
  }
  taken_ = true;
  return clusters_;
}

}  // namespace lookout
