#include "core/motion/landmark.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <span>

namespace lookout {
namespace {

constexpr float kFarthestLandmarkM = 90;
constexpr float kWidestPostM = 0.6F;
constexpr float kLowestPostM = 0.5F;
constexpr float kOwnMastWithinM = 1.5F;
constexpr float kStretchM = 0.4F;
constexpr float kSmoothWallM = 0.04F;
constexpr float kLongestVehicleM = 7;

// How far to trust that it stays where it is. Most cars are parked; people rarely keep still.
float Trust(const KindProbabilities& kinds) {
  constexpr float kParked = 0.5F;
  const float unknown = kinds[static_cast<std::size_t>(Kind::kUnknown)];
  const float vehicle = kinds[static_cast<std::size_t>(Kind::kVehicle)];
  return unknown + vehicle < 0.5F ? 0 : unknown + kParked * vehicle;
}

Landmark MiddleOf(std::span<const FacePoint> points, Instant cluster_time) {
  Landmark middle;
  float after_s = 0;
  for (const FacePoint& point : points) {
    middle.place_m += point.place_m;
    after_s += point.after_s;
  }
  const auto count = static_cast<float>(points.size());
  middle.place_m /= count;
  middle.time = cluster_time + FromSeconds(after_s / count);
  return middle;
}

// Its vote is 1 if it is straight and smooth, less if it is rough, and 0 if it has no direction.
Landmark StretchOfWall(std::span<const FacePoint> points, Instant cluster_time) {
  Landmark stretch = MiddleOf(points, cluster_time);
  Eigen::Matrix2f scatter = Eigen::Matrix2f::Zero();
  for (const FacePoint& point : points) {
    scatter += (point.place_m - stretch.place_m) * (point.place_m - stretch.place_m).transpose();
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> axes;
  axes.computeDirect(scatter / static_cast<float>(points.size()));
  const float across_m2 = axes.eigenvalues()[0];
  stretch.normal = axes.eigenvectors().col(0);
  if (across_m2 < 0.1F * axes.eigenvalues()[1])
    stretch.vote = 1 / (1 + across_m2 / (kSmoothWallM * kSmoothWallM));
  return stretch;
}

}  // namespace

void FindLandmarks(const Cluster& cluster, const KindProbabilities& kinds, const Eigen::Vector2f& sensor_m,
                   std::vector<Landmark>& landmarks) {
  const float trust = Trust(kinds);
  if (trust == 0 || cluster.face.empty() || cluster.face.front().place_m.norm() > kFarthestLandmarkM) return;
  const std::size_t first = landmarks.size();
  const auto add = [&](Landmark landmark) {
    landmark.place_m += sensor_m;
    if (landmark.vote > 0 && landmarks.size() < landmarks.capacity()) landmarks.push_back(landmark);
  };

  if (cluster.box.length_m < kWidestPostM) {
    // A wall seen at a slant comes as a row of columns that travel with the sensor; none of them stands
    // clear.
    if (!cluster.stands_clear || cluster.is_piece || cluster.top_m - cluster.bottom_m < kLowestPostM) return;
    Landmark post = MiddleOf(cluster.face, cluster.time);
    if (post.place_m.norm() < kOwnMastWithinM) return;
    post.vote = trust;
    return add(post);
  }

  for (std::size_t start = 0, end = 2; end < cluster.face.size(); ++end) {
    if (end - start < 2 || (cluster.face[end].place_m - cluster.face[start].place_m).norm() < kStretchM)
      continue;
    add(StretchOfWall(cluster.face.subspan(start, end + 1 - start), cluster.time));
    start = end;
  }
  const std::span<Landmark> stretches = std::span(landmarks).subspan(first);
  const float most_votes = cluster.is_piece || cluster.box.length_m > kLongestVehicleM ? 3 : 1;
  const float share =
      trust * std::min(0.5F, most_votes / static_cast<float>(std::max<std::size_t>(stretches.size(), 1)));
  for (Landmark& stretch : stretches) stretch.vote *= share;
}

}  // namespace lookout
