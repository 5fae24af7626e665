#include "apps/setup/floor_fit.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>

#include "apps/setup/voxels.hpp"
#include "core/segmentation/segmenter.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMostFittedTurns = 9;

// Far ground tells of the terrain, and not of the mount.
float FittedRange(float height_m) { return std::max(10.0F, 6 * height_m); }

float SunkenShare(const FloorFit& fit, std::span<const Point> points) {
  constexpr float kWellBeneathM = 0.3F;
  const auto is_sunken = [&](const Point& point) {
    const Eigen::Vector3f place_m(point.x_m, point.y_m, point.z_m);
    return fit.up.dot(place_m) + fit.height_m < -kWellBeneathM && place_m.norm() < FittedRange(fit.height_m);
  };
  return static_cast<float>(std::ranges::count_if(points, is_sunken)) / static_cast<float>(points.size());
}

// The segmenter's own floor is made to be quick. This settles it on every return.
FloorFit Refine(FloorFit fit, std::span<const Point> points) {
  constexpr int kFewest = 100;
  for (const float band_m : {0.12F, 0.08F, 0.05F, 0.04F}) {
    Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
    for (const Point& point : points) {
      const Eigen::Vector3f place_m(point.x_m, point.y_m, point.z_m);
      if (std::abs(fit.up.dot(place_m) + fit.height_m) > band_m || place_m.norm() > FittedRange(fit.height_m))
        continue;
      const Eigen::Vector4d row = place_m.cast<double>().homogeneous();
      moments += row * row.transpose();
    }
    const double count = moments(3, 3);
    if (count < kFewest) break;
    const Eigen::Vector3d mean_m = moments.col(3).head<3>() / count;
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes;
    axes.computeDirect(moments.topLeftCorner<3, 3>() / count - mean_m * mean_m.transpose());
    constexpr double kLeastBreadthM2 = 0.05;
    if (axes.eigenvalues()[1] < kLeastBreadthM2) break;
    const Eigen::Vector3f normal = axes.eigenvectors().col(0).cast<float>();
    fit.up = normal * std::copysign(1.0F, normal.dot(fit.up));
    fit.height_m = -fit.up.dot(mean_m.cast<float>());
    fit.support = static_cast<float>(count / static_cast<double>(points.size()));
  }
  fit.sunken = SunkenShare(fit, points);
  return fit;
}

template <typename Measure>
float MedianOf(std::vector<FloorFit>& fits, Measure measure) {
  const auto middle = fits.begin() + std::ssize(fits) / 2;
  std::ranges::nth_element(fits, middle, {}, measure);
  return measure(*middle);
}

}  // namespace

Mount FloorFit::Levelled(Mount mount) const {
  mount.roll_rad = std::atan2(up.y(), up.z());
  mount.pitch_rad = -std::asin(std::clamp(up.x(), -1.0F, 1.0F));
  return mount;
}

std::optional<FloorFit> FitFloor(const LidarSurvey& lidar, const Mount& mount) {
  if (lidar.turns.empty()) return std::nullopt;
  SegmenterOptions options;
  options.mount = mount;
  Segmenter segmenter(options, lidar.beams);
  std::vector<FloorFit> fits;
  std::size_t tried = 0;
  for (std::size_t i = 0; i < lidar.turns.size(); i += lidar.turns.size() / kMostFittedTurns + 1, ++tried) {
    const SampledTurn& turn = lidar.turns[i];
    segmenter.AddCloud(turn.points, turn.time);
    segmenter.Collect();
    const std::optional<Floor>& floor = segmenter.floor();
    if (!floor || !segmenter.floor_finder().is_in_sight()) continue;
    const Eigen::Vector3f normal(-floor->gradient.x(), -floor->gradient.y(), 1);
    fits.push_back(
        Refine({mount.Rotation().transpose() * normal.normalized(), floor->sensor_height_m / normal.norm()},
               turn.points));
  }
  if (2 * fits.size() <= tried) return std::nullopt;

  FloorFit median{.height_m = MedianOf(fits, [](const FloorFit& fit) { return fit.height_m; }),
                  .support = MedianOf(fits, [](const FloorFit& fit) { return fit.support; }),
                  .sunken = MedianOf(fits, [](const FloorFit& fit) { return fit.sunken; })};
  for (int axis = 0; axis < 3; ++axis)
    median.up[axis] = MedianOf(fits, [axis](const FloorFit& fit) { return fit.up[axis]; });
  median.up.normalize();
  return median;
}

std::optional<FloorFit> FitFloorUnder(const LidarSurvey& lidar, const FloorFit& ceiling) {
  constexpr float kPatchM = 0.2F;
  constexpr float kLevelWithinM = 0.08F;
  constexpr std::ptrdiff_t kFewestPatches = 15;
  FloorFit floor{.up = -ceiling.up};
  const Eigen::AlignedBox3f below(Eigen::Vector3f(-15, -15, -5), Eigen::Vector3f(15, 15, -0.15F));
  std::vector<float> depths_m;
  for (const auto& [cell, column] :
       LastingVoxels(lidar.turns, floor.Levelled({}), below, {kPatchM, kPatchM, 5}, 0.3)) {
    if (column.bounds.sizes().z() < kLevelWithinM) depths_m.push_back(-column.bounds.center().z());
  }
  std::ranges::sort(depths_m);
  std::ptrdiff_t most = kFewestPatches;
  for (auto from = depths_m.begin(); from != depths_m.end(); ++from) {
    const auto to = std::upper_bound(from, depths_m.end(), *from + 2 * kLevelWithinM);
    const std::ptrdiff_t support = (to - from) - (depths_m.end() - to);  // A desk has others beneath it.
    if (support <= most) continue;
    most = support;
    floor.height_m = from[(to - from) / 2];
  }
  floor.sunken = SunkenShare(floor, lidar.turns.front().points);
  return most > kFewestPatches ? std::optional(floor) : std::nullopt;
}

bool FacesTheSky(const LidarSurvey& lidar, const FloorFit& plane) {
  constexpr float kMostShareOfSky = 0.8F;
  const auto side_of = [&](float sine) { return static_cast<std::size_t>(sine * plane.up.z() > 0); };
  std::array<float, 2> beams{};
  std::array<float, 2> returns{};
  for (const float elevation_rad : lidar.beams.elevations_rad) ++beams[side_of(elevation_rad)];
  for (const Point& point : lidar.turns.front().points) ++returns[side_of(point.z_m)];
  return returns[1] * beams[0] < kMostShareOfSky * returns[0] * beams[1];
}

}  // namespace lookout
