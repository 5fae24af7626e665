#include <algorithm>
#include <cstdint>
#include <numbers>
#include <unordered_map>

#include "lab/baselines/groups.hpp"

namespace lookout::baselines {
namespace {

constexpr float kToleranceM = 0.75F;

// So small that all its points are within the tolerance of each other.
struct Voxel {
  Eigen::AlignedBox3f bounds;
  std::vector<std::size_t> members;
};

constexpr std::int64_t VoxelKey(std::int64_t x, std::int64_t y, std::int64_t z) {
  constexpr std::int64_t kSide = 1 << 20;
  return (x * kSide + y) * kSide + z;
}

bool Touch(const Voxel& a, const Voxel& b, const Points& points, float tolerance_m2) {
  return std::ranges::any_of(a.members, [&](std::size_t i) {
    return b.bounds.squaredExteriorDistance(points[i]) < tolerance_m2 &&
           std::ranges::any_of(
               b.members,
               [&](std::size_t j) { return (points[i] - points[j]).squaredNorm() < tolerance_m2; });
  });
}

// Exactly the groups that a search around every point would give, in a fraction of the time.
Groups JoinWithin(const Points& points, float tolerance_m) {
  Groups groups(points.size());
  std::unordered_map<std::int64_t, Voxel> voxels;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Eigen::Array3i cell =
        (points[i].array() * (std::numbers::sqrt3_v<float> / tolerance_m)).floor().cast<int>();
    Voxel& voxel = voxels[VoxelKey(cell.x(), cell.y(), cell.z())];
    voxel.bounds.extend(points[i]);
    voxel.members.push_back(i);
    groups.Join(i, voxel.members.front());
  }
  for (const auto& [key, voxel] : voxels) {
    // Half of the 5 x 5 x 5 around it; the other half look this way themselves.
    for (int neighbour = 63; neighbour < 125; ++neighbour) {
      const auto found =
          voxels.find(key + VoxelKey(neighbour / 25 - 2, neighbour / 5 % 5 - 2, neighbour % 5 - 2));
      if (found != voxels.end() && !groups.AreJoined(voxel.members[0], found->second.members[0]) &&
          Touch(voxel, found->second, points, tolerance_m * tolerance_m)) {
        groups.Join(voxel.members[0], found->second.members[0]);
      }
    }
  }
  return groups;
}

}  // namespace

Boxes ClusterEuclidean(const Points& points, const Lidar& /*lidar*/) {
  return JoinWithin(points, kToleranceM).Bounds(points);
}

Boxes ClusterAsAutoware(const Points& points, const Lidar& /*lidar*/) {
  Points flattened = points;
  for (auto& point : flattened) point.z() = 0;
  return JoinWithin(flattened, kToleranceM).Bounds(points);
}

Boxes ClusterAdaptively(const Points& points, const Lidar& lidar) {
  constexpr int kRegions = 14;
  const auto& elevations_rad = lidar.beams.elevations_rad;
  const float spacing_rad =
      (elevations_rad.back() - elevations_rad.front()) / static_cast<float>(elevations_rad.size() - 1);
  Boxes boxes;
  float inner_m = 0;
  for (int region = 1; region <= kRegions; ++region) {
    const float tolerance_m = 0.1F * static_cast<float>(region);
    const float outer_m = std::floor(tolerance_m / (2 * std::tan(spacing_rad / 2)));
    Points inside;
    std::ranges::copy_if(points, std::back_inserter(inside), [&](const auto& point) {
      return point.norm() > inner_m && point.norm() <= outer_m;
    });
    std::ranges::copy(JoinWithin(inside, tolerance_m).Bounds(inside), std::back_inserter(boxes));
    inner_m = outer_m;
  }
  return boxes;
}

}  // namespace lookout::baselines
