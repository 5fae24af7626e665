#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <numeric>

#include "lab/baselines/baselines.hpp"
#include "lab/baselines/point_tree.hpp"
#include "lab/baselines/polar.hpp"

namespace lookout::baselines {
namespace {

Points DropSparsePoints(const Points& points) {
  constexpr std::size_t kNeighbours = 10;
  if (points.size() <= kNeighbours) return points;
  const PointTree tree(points);
  Eigen::ArrayXf gaps_m(points.size());
  for (Eigen::Index i = 0; i < gaps_m.size(); ++i) {
    const auto nearest = tree.Nearest<kNeighbours + 1>(points[i]);  // The first is the point itself.
    gaps_m[i] = Eigen::Array<float, kNeighbours + 1, 1>(nearest.squared_distances_m2.data()).sqrt().sum() /
                kNeighbours;
  }
  const float limit_m = gaps_m.mean() + std::sqrt((gaps_m - gaps_m.mean()).square().mean());
  Points kept;
  for (Eigen::Index i = 0; i < gaps_m.size(); ++i) {
    if (gaps_m[i] <= limit_m) kept.push_back(points[i]);
  }
  return kept;
}

Eigen::Hyperplane<float, 3> FitPlane(const Points& points) {
  const Eigen::Map<const Eigen::Matrix3Xf> columns(points.front().data(), 3, std::ssize(points));
  const Eigen::Vector3f centre_m = columns.rowwise().mean();
  Eigen::Matrix3f scatter = Eigen::Matrix3f::Zero();
  for (const auto& point : points) scatter += (point - centre_m) * (point - centre_m).transpose();
  return {Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f>().computeDirect(scatter).eigenvectors().col(0),
          centre_m};
}

void KeepOffThePlane(Points segment, Points& kept) {
  constexpr std::ptrdiff_t kLowest = 20;
  constexpr float kSeedHeightM = 0.4F;
  constexpr float kThicknessM = 0.2F;
  constexpr int kFits = 3;
  if (std::ssize(segment) <= kLowest) return;
  const auto lowest_end = segment.begin() + kLowest;
  std::ranges::nth_element(segment, lowest_end, {}, [](const auto& point) { return point.z(); });
  const float lowest_m = std::accumulate(segment.begin(), lowest_end, Eigen::Vector3f(0, 0, 0)).z() / kLowest;

  Points ground;
  std::ranges::copy_if(segment, std::back_inserter(ground),
                       [&](const auto& point) { return point.z() < lowest_m + kSeedHeightM; });
  Eigen::Hyperplane<float, 3> plane(Eigen::Vector3f::UnitZ(), -lowest_m);
  const auto is_ground = [&](const auto& point) { return plane.absDistance(point) < kThicknessM; };
  for (int fit = 0; fit < kFits && !ground.empty(); ++fit) {
    plane = FitPlane(ground);
    ground.clear();
    std::ranges::copy_if(segment, std::back_inserter(ground), is_ground);
  }
  std::ranges::remove_copy_if(segment, std::back_inserter(kept), is_ground);
}

}  // namespace

Points CutByHeight(const Points& points, const Lidar& lidar) {
  constexpr float kCutM = 0.23F;  // Above the ground, as the benchmark has it for KITTI.
  Points kept;
  std::ranges::copy_if(points, std::back_inserter(kept),
                       [&](const auto& point) { return point.z() >= kCutM - lidar.height_m; });
  return kept;
}

Points FilterByRays(const Points& points, const Lidar& lidar, float max_slope) {
  constexpr std::size_t kRays = 1800;
  std::vector<Points> rays(kRays);
  for (const auto& point : points) rays[ColumnOf(point, kRays)].push_back(point);
  Points kept;
  for (Points& ray : rays) {
    std::ranges::sort(ray, {}, [](const Eigen::Vector3f& point) { return point.head<2>().squaredNorm(); });
    float last_range_m = 0;
    float last_z_m = -lidar.height_m;
    bool is_ground = false;
    for (const Eigen::Vector3f& point : ray) {
      const float range_m = point.head<2>().norm();
      const bool near_last = std::abs(point.z() - last_z_m) <= 0.01F * range_m + 0.05F;
      const bool near_floor = std::abs(point.z() + lidar.height_m) <= max_slope * range_m + 0.15F;
      is_ground = near_last ? is_ground || near_floor : range_m - last_range_m > 0.2F && near_floor;
      if (!is_ground) kept.push_back(point);
      last_range_m = range_m;
      last_z_m = point.z();
    }
  }
  return DropSparsePoints(kept);
}

Points RemoveFittedPlanes(const Points& points, const Lidar& lidar) {
  Eigen::AlignedBox3f bounds;
  for (const auto& point : points) bounds.extend(point);
  std::array<Points, 3> segments;
  for (const auto& point : points) {
    // A reflection from under the ground would be taken for a seed.
    if (point.z() < -1.5F * lidar.height_m) continue;
    const float part = (point.x() - bounds.min().x()) / (bounds.sizes().x() + 0.01F);
    segments.at(std::min<std::size_t>(static_cast<std::size_t>(part * 3), 2)).push_back(point);
  }
  Points kept;
  for (Points& segment : segments) KeepOffThePlane(std::move(segment), kept);
  return kept;
}

}  // namespace lookout::baselines
