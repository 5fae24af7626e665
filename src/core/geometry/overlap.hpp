#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <optional>
#include <span>

namespace lookout {

// The corners of a polygon whose sides do not cross. It need not be convex, and may be a line or a point.
using Corners = std::span<const Eigen::Vector2f>;

template <typename Container>
Corners CornersOf(const Container& corners) {
  return {corners.data(), corners.size()};
}

bool Contains(Corners polygon, const Eigen::Vector2f& place);

Eigen::AlignedBox2f BoundsOf(Corners polygon);

// Where the side from `a` to `b` crosses that from `c` to `d`.
std::optional<Eigen::Vector2f> Crossing(const Eigen::Vector2f& a, const Eigen::Vector2f& b,
                                        const Eigen::Vector2f& c, const Eigen::Vector2f& d);

float DistanceToSides(Corners polygon, const Eigen::Vector2f& place);

// Whether a beam from the origin enters a box. One around the origin does not say what it blocks.
bool Strikes(const Eigen::AlignedBox3f& box, const Eigen::Vector3f& beam);

// From the origin to the nearest place that lies in both. Nothing if they do not overlap.
std::optional<float> DistanceToOverlap(Corners one, Corners other);

}  // namespace lookout
