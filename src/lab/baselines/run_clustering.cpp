#include <algorithm>

#include "lab/baselines/groups.hpp"
#include "lab/baselines/point_tree.hpp"
#include "lab/baselines/polar.hpp"

namespace lookout::baselines {

Boxes ClusterByRuns(const Points& points, const Lidar& lidar) {
  constexpr float kRunGapM = 0.5F;
  constexpr float kMergeGapM = 1;
  constexpr std::size_t kLeastRunPoints = 2;

  std::vector<std::vector<std::pair<float, std::size_t>>> rings(lidar.beams.elevations_rad.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    rings[RingOf(points[i], lidar)].emplace_back(TurnsTo(points[i]), i);
  }
  Groups groups(points.size());
  Points below;
  for (std::size_t number = 0; number < rings.size(); ++number) {
    auto& ring = rings[number];
    std::ranges::sort(ring);
    const PointTree tree(below);
    for (std::size_t place = 0; place < ring.size(); ++place) {
      const std::size_t i = ring[place].second;
      const std::size_t next = ring[(place + 1) % ring.size()].second;
      if ((points[i] - points[next]).norm() < kRunGapM) groups.Join(i, next);
      if (const auto nearest = tree.Nearest<1>(points[i]);
          nearest.found > 0 && nearest.squared_distances_m2[0] < kMergeGapM * kMergeGapM) {
        groups.Join(i, rings[number - 1][nearest.indices[0]].second);
      }
    }
    below.clear();
    for (const auto& [turns, i] : ring) below.push_back(points[i]);
  }
  return groups.Bounds(points, kLeastRunPoints);
}

}  // namespace lookout::baselines
