#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/pose.hpp"
#include "core/segmentation/cell_linker.hpp"
#include "core/segmentation/cluster.hpp"
#include "core/segmentation/figure_finder.hpp"
#include "core/segmentation/point_label.hpp"
#include "core/segmentation/silhouette.hpp"

namespace lookout {

// Cuts components into convex pieces, and gives each its points, box and footprint.
class ClusterMaker {
 public:
  ClusterMaker(std::size_t point_capacity, std::size_t cell_capacity, PointLabelSink* labels);

  void Add(const ObstacleGrid& grid, const CellLinker& linker, const Component& component);

  // The wedge after the last hollow in a component that is still open. What lies before it is complete.
  std::optional<WedgeNumber> LastHollow(const ObstacleGrid& grid, CellSpan cells);

  // Of the levelled frame. Points are moved to where they were at their cluster's time.
  void SetTwist(const Twist& twist) { twist_ = twist; }

  // All that were added since the last call. They last until more are.
  std::span<const Cluster> Take();

 private:
  // Of one cluster's share of the buffers.
  struct Ends {
    std::size_t points = 0;
    std::size_t faces = 0;
  };

  std::optional<std::size_t> TraceAndFindCut(const ObstacleGrid& grid, CellSpan cells);
  void CutOrKeep(const ObstacleGrid& grid, const CellLinker& linker, const Component& piece);
  template <typename Goes>
  std::size_t MoveToTheEnd(CellSpan cells, Goes goes);
  bool CutAtRangeGap(const CellLinker& linker, CellSpan cells);
  bool CutOutHeadPair(const ObstacleGrid& grid, const Component& piece);
  void CutInTwo(CellSpan cells, std::size_t first_count, bool are_pieces = true);
  void Keep(const ObstacleGrid& grid, CellSpan cells, Cluster& cluster);
  void KeepFace(const ObstacleGrid& grid, Instant time);
  void Deskew(const ObstacleGrid& grid, CellSpan cells, std::span<Point> points, Cluster& cluster) const;
  void Label(const ObstacleGrid& grid, CellSpan cells, PointLabel label,
             std::optional<std::uint32_t> cluster = {}) const;
  void DropTaken();

  PointLabelSink* labels_;
  std::vector<Component> pieces_;  // Still to be looked at.
  std::vector<const Cell*> moved_;
  FigureFinder figure_finder_;
  Silhouette silhouette_;
  std::vector<Point> points_;
  std::vector<FacePoint> faces_;
  std::vector<Cluster> clusters_;
  std::vector<Ends> ends_;
  Twist twist_ = Twist::Zero();
  std::uint32_t next_number_ = 0;
  bool taken_ = false;
};

}  // namespace lookout
