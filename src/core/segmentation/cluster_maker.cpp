#include "core/segmentation/cluster_maker.hpp"

#include <algorithm>
#include <bitset>
#include <utility>

#include "core/geometry/polygon.hpp"
#include "core/segmentation/cuts.hpp"
#include "core/segmentation/heading_kernels.hpp"
#include "core/segmentation/heads.hpp"

namespace lookout {
namespace {

// Fewer returns than this stay obstacles but make no cluster: one or two are as often rain or crosstalk.
constexpr std::size_t kFewestClusterPoints = 3;

constexpr std::size_t kMostFigures = 64;  // Of one component; each costs a pass over its cells.
constexpr float kLowestFaceM = 0.2F;
constexpr double kNegligibleSkewM = 0.04;

std::size_t PointCount(CellSpan cells) {
  std::size_t count = 0;
  for (const Cell* cell : cells) count += cell->point_count;
  return count;
}

// Cells that follow each other in a wedge are copied as one.
void AppendPoints(const ObstacleGrid& grid, CellSpan cells, std::vector<Point>& points) {
  for (auto first = cells.begin(), last = first; first != cells.end(); first = ++last) {
    while (last + 1 != cells.end() && *(last + 1) == *last + 1) ++last;
    const auto wedge_points = grid[(*first)->wedge].points.begin();
    points.insert(points.end(), wedge_points + (*first)->first_point,
                  wedge_points + (*last)->first_point + (*last)->point_count);
  }
}

// Evenly through the returns, so that upright faces, which hold most of them, decide the heading.
HeadingSample SampleForHeading(std::span<const Point> points) {
  HeadingSample sample;
  constexpr std::size_t kMost = HeadingSample::kMostPoints;
  sample.count = std::min(points.size(), kMost);
  for (std::size_t i = 0; i < sample.count; ++i) {
    const Point& point = points[sample.count < kMost ? i : (2 * i + 1) * points.size() / (2 * kMost)];
    sample.x_m[i] = point.x_m;
    sample.y_m[i] = point.y_m;
  }
  return sample;
}

// A lone ring that could be ground is ground if it runs on for longer than a person lies, or far out a car is
// long.
bool IsRingOnTheGround(const ObstacleGrid& grid, CellSpan cells) {
  if (!std::ranges::all_of(cells, &Cell::low) ||
      2 * std::ranges::count(cells, true, &Cell::may_be_ground) <= std::ssize(cells))
    return false;
  const auto place_m = [&](const Cell* cell) { return grid[cell->wedge].Place(cell->near_m, 0); };
  const bool surrounds = WedgeSlot(cells.back()->wedge - cells.front()->wedge) > kWedgeCount / 4;
  return surrounds || (place_m(cells.back()) - place_m(cells.front())).norm() >
                          std::max(2.5F, 0.12F * cells.front()->near_m);
}

bool StandsClear(const ObstacleGrid& grid, const Silhouette& silhouette, float middle_m) {
  const auto is_clear = [&](const Cell& edge, WedgeNumber wedge) {
    const float sight_slope = middle_m / edge.near_m;
    return std::ranges::none_of(grid[wedge].cells, [&](const Cell& cell) {
      return cell.far_m < edge.near_m && cell.top_m > sight_slope * cell.near_m;
    });
  };
  const Cell& first = *silhouette.front().nearest;
  const Cell& last = *silhouette.back().nearest;
  return is_clear(first, first.wedge - 1) && is_clear(first, first.wedge) && is_clear(last, last.wedge) &&
         is_clear(last, last.wedge + 1);
}

}  // namespace

ClusterMaker::ClusterMaker(std::size_t point_capacity, std::size_t cell_capacity, PointLabelSink* labels)
    : labels_(labels), figure_finder_(cell_capacity) {
  pieces_.reserve(kWedgeCount + kBinCount + kMostFigures);
  moved_.reserve(cell_capacity);
  points_.reserve(point_capacity);
  clusters_.reserve(kUsualMostClusters);
  ends_.reserve(kUsualMostClusters);
  faces_.reserve(cell_capacity);
}

// Returns how many stay. std::stable_partition would allocate.
template <typename Goes>
std::size_t ClusterMaker::MoveToTheEnd(CellSpan cells, Goes goes) {
  moved_.clear();
  std::ranges::copy_if(cells, std::back_inserter(moved_), goes);
  std::ranges::copy(moved_, std::ranges::remove_if(cells, goes).begin());
  return cells.size() - moved_.size();
}

void ClusterMaker::Add(const ObstacleGrid& grid, const CellLinker& linker, const Component& component) {
  DropTaken();
  Component rest = component;
  if (std::ranges::any_of(rest.cells, &Cell::faint)) {
    const std::size_t staying = MoveToTheEnd(rest.cells, [](const Cell* cell) { return cell->faint; });
    Label(grid, rest.cells.subspan(staying), PointLabel::kGround);
    rest.cells = rest.cells.first(staying);
  }
  if (PointCount(rest.cells) < kFewestClusterPoints) return Label(grid, rest.cells, PointLabel::kObstacle);
  if (IsRingOnTheGround(grid, rest.cells)) return Label(grid, rest.cells, PointLabel::kGround);
  const std::span<const FigureFinder::Figure> figures = figure_finder_.Find(rest.cells);
  for (const FigureFinder::Figure& figure : figures.first(std::min(figures.size(), kMostFigures))) {
    const std::size_t staying =
        MoveToTheEnd(rest.cells, [&](const Cell* cell) { return figure.Owns(*cell); });
    if (staying < rest.cells.size()) pieces_.push_back({.cells = rest.cells.subspan(staying), .cut = false});
    rest.cells = rest.cells.first(staying);
  }
  if (PointCount(rest.cells) >= kFewestClusterPoints) {
    pieces_.push_back(rest);
  } else {
    Label(grid, rest.cells, PointLabel::kObstacle);
  }
  while (!pieces_.empty()) {
    const Component piece = pieces_.back();
    pieces_.pop_back();
    CutOrKeep(grid, linker, piece);
  }
}

std::optional<std::size_t> ClusterMaker::TraceAndFindCut(const ObstacleGrid& grid, CellSpan cells) {
  TraceSilhouette(grid, cells, silhouette_);
  const std::optional<std::size_t> cut = CutIfSurrounding(silhouette_);
  return cut ? cut : CutAtHollow(silhouette_);
}

std::optional<WedgeNumber> ClusterMaker::LastHollow(const ObstacleGrid& grid, CellSpan cells) {
  std::optional<WedgeNumber> last;
  for (;;) {
    const std::optional<std::size_t> cut = TraceAndFindCut(grid, cells);
    if (!cut) return last;
    cells = cells.subspan(silhouette_[*cut].first_cell);
    last = cells.front()->wedge;
  }
}

void ClusterMaker::CutOrKeep(const ObstacleGrid& grid, const CellLinker& linker, const Component& piece) {
  if (piece.cut && CutAtRangeGap(linker, piece.cells)) return;
  std::optional<std::size_t> cut = TraceAndFindCut(grid, piece.cells);
  if (cut) return CutInTwo(piece.cells, silhouette_[*cut].first_cell);

  if (const auto between = CutBetweenHeads(silhouette_))
    return CutInTwo(piece.cells, silhouette_[*between].first_cell, piece.cut);
  if (CutOutHeadPair(grid, piece)) return;

  const std::size_t first_point = points_.size();
  AppendPoints(grid, piece.cells, points_);
  const std::span<Point> points = std::span(points_).subspan(first_point);

  Cluster cluster;
  cluster.time = silhouette_[silhouette_.size() / 2].wedge->time;
  cluster.is_piece = piece.cut;
  cluster.footprint = Enclose(silhouette_);
  Deskew(grid, piece.cells, points, cluster);
  cluster.box =
      BoxAround({cluster.footprint.data(), cluster.footprint.size()}, FitHeading(SampleForHeading(points)));
  cut = CutIfTooWide(silhouette_, cluster.box, std::ranges::all_of(piece.cells, &Cell::low));
  if (!cut) return Keep(grid, piece.cells, cluster);
  points_.resize(first_point);
  CutInTwo(piece.cells, silhouette_[*cut].first_cell);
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
      CutInTwo(cells, MoveToTheEnd(cells, [=](const Cell* cell) { return cell->bin >= bin; }));
      return true;
    }
    before = bin;
  }
  return false;
}

// Each of the two becomes a piece, and so does what they push or stand by.
bool ClusterMaker::CutOutHeadPair(const ObstacleGrid& grid, const Component& piece) {
  const std::optional<HeadPair> pair = FindHeadPair(grid, piece.cells);
  if (!pair) return false;
  CellSpan rest = piece.cells;
  for (const std::size_t head : {0, 1}) {
    if (head == 1 && !pair->has_company) break;
    const std::size_t staying =
        MoveToTheEnd(rest, [&](const Cell* cell) { return pair->Owns(head, grid.Middle(*cell)); });
    pieces_.push_back({.cells = rest.subspan(staying), .cut = piece.cut});
    rest = rest.first(staying);
  }
  pieces_.push_back({.cells = rest, .cut = piece.cut});
  return true;
}

void ClusterMaker::CutInTwo(CellSpan cells, std::size_t first_count, bool are_pieces) {
  pieces_.push_back({.cells = cells.subspan(first_count), .cut = are_pieces});
  pieces_.push_back({.cells = cells.first(first_count), .cut = are_pieces});
}

void ClusterMaker::Keep(const ObstacleGrid& grid, CellSpan cells, Cluster& cluster) {
  cluster.number = next_number_++;
  cluster.bottom_m = cells.front()->bottom_m;
  cluster.top_m = cells.front()->top_m;
  for (const Cell* cell : cells) {
    cluster.bottom_m = std::min(cluster.bottom_m, cell->bottom_m);
    cluster.top_m = std::max(cluster.top_m, cell->top_m);
  }
  // The ground is known best along the front.
  float ground_sum_m = 0;
  for (const Slice& slice : silhouette_) ground_sum_m += slice.nearest->ground_m;
  cluster.ground_m = std::min(ground_sum_m / static_cast<float>(silhouette_.size()), cluster.bottom_m);
  cluster.stands_clear = StandsClear(grid, silhouette_, (cluster.bottom_m + cluster.top_m) / 2);
  KeepFace(grid, cluster.time);
  clusters_.push_back(cluster);
  ends_.push_back({points_.size(), faces_.size()});
  Label(grid, cells, PointLabel::kObstacle, cluster.number);
}

void ClusterMaker::KeepFace(const ObstacleGrid& grid, Instant time) {
  for (const Slice& slice : silhouette_) {
    const Cell& cell = *slice.fullest;
    if (cell.top_m - cell.bottom_m < kLowestFaceM) continue;
    faces_.push_back({grid.Middle(cell), static_cast<float>(Seconds(slice.wedge->time - time))});
  }
}

// The beam takes 25 ms over a quarter turn, in which a car drives 40 cm.
void ClusterMaker::Deskew(const ObstacleGrid& grid, CellSpan cells, std::span<Point> points,
                          Cluster& cluster) const {
  const Eigen::Vector2d passing_mps = VelocityAt(twist_, cluster.footprint.front().cast<double>());
  const double seconds = Seconds(silhouette_.back().wedge->time - silhouette_.front().wedge->time);
  if (passing_mps.norm() * seconds < kNegligibleSkewM) return;
  const auto moved = [&](const Eigen::Vector2f& place_m, const ObstacleWedge& wedge) -> Eigen::Vector2f {
    return place_m +
           (VelocityAt(twist_, place_m.cast<double>()) * Seconds(wedge.time - cluster.time)).cast<float>();
  };

  auto point = points.begin();
  for (const Cell* cell : cells) {
    const Eigen::Vector2f first_m(point->x_m, point->y_m);
    const Eigen::Vector2f shift_m = moved(first_m, grid[cell->wedge]) - first_m;
    for (const auto end = point + cell->point_count; point != end; ++point) {
      point->x_m += shift_m.x();
      point->y_m += shift_m.y();
    }
  }
  for (Eigen::Vector2f& corner_m : cluster.footprint) {
    const auto passed = [&](const Slice& slice) { return corner_m.dot(slice.wedge->across) > 0; };
    corner_m =
        moved(corner_m, *std::partition_point(silhouette_.begin(), silhouette_.end() - 1, passed)->wedge);
  }
  MakeConvex(cluster.footprint);
}

void ClusterMaker::Label(const ObstacleGrid& grid, CellSpan cells, PointLabel label,
                         std::optional<std::uint32_t> cluster) const {
  if (labels_ == nullptr) return;
  for (const Cell* cell : cells) {
    for (const std::uint64_t index :
         std::span(grid[cell->wedge].indices).subspan(cell->first_point, cell->point_count)) {
      labels_->OnLabel(index, label, cluster);
    }
  }
}

void ClusterMaker::DropTaken() {
  if (!std::exchange(taken_, false)) return;
  points_.clear();
  clusters_.clear();
  faces_.clear();
  ends_.clear();
}

std::span<const Cluster> ClusterMaker::Take() {
  DropTaken();
  // Only now do the points stay where they are: a large cloud makes their buffer grow.
  Ends start;
  for (std::size_t i = 0; i < clusters_.size(); ++i) {
    clusters_[i].points = std::span(points_).subspan(start.points, ends_[i].points - start.points);
    clusters_[i].face = std::span(faces_).subspan(start.faces, ends_[i].faces - start.faces);
    start = ends_[i];
  }
  taken_ = true;
  return clusters_;
}

}  // namespace lookout
