#include "core/geometry/polygon.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <limits>

#include "core/geometry/angles.hpp"

namespace lookout {

// Drops one edge after another, each time the one whose neighbours meet with the least area added.
Footprint SimplifyOutwards(std::span<Eigen::Vector2f> corners) {
  while (corners.size() > kMaxFootprintCorners) {
    const std::size_t count = corners.size();
    float least_area = std::numeric_limits<float>::infinity();
    std::size_t dropped = 0;
    Eigen::Vector2f meeting = corners[0];
    Eigen::Vector2f incoming = corners[count - 2] - corners[count - 3];
    Eigen::Vector2f edge = corners[count - 1] - corners[count - 2];
    for (std::size_t start = count - 2, end = count - 1, next = 0; next < count; start = end, end = next++) {
      const Eigen::Vector2f outgoing = corners[next] - corners[end];
      const float turn = Cross(incoming, outgoing);
      if (turn > 0) {
        const float stretch = Cross(edge, outgoing) / turn;
        const float area = stretch * Cross(incoming, edge);
        if (area < least_area) {
          least_area = area;
          dropped = start;
          meeting = corners[start] + stretch * incoming;
        }
      }
      incoming = edge;
      edge = outgoing;
    }
    corners[(dropped + 1) % count] = meeting;
    std::shift_left(corners.begin() + static_cast<std::ptrdiff_t>(dropped), corners.end(), 1);
    corners = corners.first(count - 1);
  }
  return {corners.begin(), corners.end()};
}

void MakeConvex(Footprint& footprint) {
  std::ranges::sort(footprint, {},
                    [](const Eigen::Vector2f& corner) { return std::pair(corner.x(), corner.y()); });
  boost::container::static_vector<Eigen::Vector2f, 2 * kMaxFootprintCorners> hull;
  for (const Eigen::Vector2f& corner : footprint) ExtendConvexChain(hull, corner);
  const std::size_t kept = hull.size();
  for (auto corner = footprint.rbegin() + 1; corner != footprint.rend(); ++corner)
    ExtendConvexChain(hull, *corner, kept);
  footprint.assign(hull.begin(), hull.begin() + std::min(hull.size() - 1, kMaxFootprintCorners));
}

OrientedBox BoxAround(std::span<const Eigen::Vector2f> corners, float heading_rad) {
  const Eigen::Matrix2f axes = Eigen::Rotation2Df(heading_rad).toRotationMatrix();
  Eigen::AlignedBox2f bounds;
  for (const Eigen::Vector2f& corner : corners) bounds.extend(axes.transpose() * corner);
  const Eigen::Vector2f size = bounds.sizes();
  const float longer_way_rad = size.x() >= size.y() ? heading_rad : heading_rad + kFullTurn<float> / 4;
  return {.centre_m = axes * bounds.center(),
          .length_m = size.maxCoeff(),
          .width_m = size.minCoeff(),
          .heading_rad = WrapAngle(2 * longer_way_rad) / 2};
}

}  // namespace lookout
