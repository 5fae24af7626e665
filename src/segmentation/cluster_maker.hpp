#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "segmentation/cell_linker.hpp"
#include "segmentation/cluster.hpp"
#include "segmentation/point_label.hpp"
#include "segmentation/silhouette.hpp"

namespace lookout {

// Cuts components into convex pieces, and gives each its points, box and footprint.
class ClusterMaker {
 public:
  ClusterMaker(std::size_t point_capacity, std::size_t cell_capacity, PointLabelSink* labels);

  void Add(const ObstacleGrid& grid, const CellLinker& linker, const Component& component);

  // All that were added since the last call. They last until more are.
  std::span<const Cluster> Take();

 private:
  void CutOrKeep(const ObstacleGrid& grid, const CellLinker& linker, const Component& piece);
  bool CutAtRangeGap(const CellLinker& linker, CellSpan cells);
  void CutInTwo(CellSpan cells, std::size_t first_count);
  void Keep(const ObstacleGrid& grid, CellSpan cells, Cluster& cluster);
  void Label(const ObstacleGrid& grid, CellSpan cells, std::optional<std::uint32_t> cluster) const;
  void DropTaken();

  PointLabelSink* labels_;
  std::vector<Component> pieces_;  // Still to be looked at.
  std::vector<const Cell*> beyond_gap_;
  Silhouette silhouette_;
  std::vector<Point> points_;
  std::vector<Cluster> clusters_;
  std::vector<std::size_t> point_ends_;  // Of each cluster.
  std::uint32_t next_number_ = 0;
  bool taken_ = false;
};

}  // namespace lookout
