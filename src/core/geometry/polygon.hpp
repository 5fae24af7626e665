#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>

#include "core/geometry/shapes.hpp"

namespace lookout {

// Positive if `b` points to the left of `a`.
inline float Cross(const Eigen::Vector2f& a, const Eigen::Vector2f& b) {
  return a.x() * b.y() - a.y() * b.x();
}

// One step of Andrew's monotone chain: appends `corner`, and drops those before it that no longer turn left
// (or right, for a negative `turn_sign`). The first `kept` corners stay.
template <typename Chain>
void ExtendConvexChain(Chain& chain, const Eigen::Vector2f& corner, std::size_t kept = 1,
                       float turn_sign = 1) {
  while (chain.size() > kept) {
    const Eigen::Vector2f& before = chain[chain.size() - 2];
    if (turn_sign * Cross(chain.back() - before, corner - before) > 0) break;
    chain.pop_back();
  }
  chain.push_back(corner);
}

// The footprint around a convex, counter-clockwise polygon of any size, which is used up. It may only grow.
Footprint SimplifyOutwards(std::span<Eigen::Vector2f> corners);

// Replaces the corners, in any order, with their convex hull.
void MakeConvex(Footprint& footprint);

// The smallest box along `heading_rad`, or across it if that is the longer way, that holds all the corners.
OrientedBox BoxAround(std::span<const Eigen::Vector2f> corners, float heading_rad);

}  // namespace lookout
