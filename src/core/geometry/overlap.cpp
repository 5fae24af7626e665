#include "core/geometry/overlap.hpp"

#include <algorithm>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

template <typename Visit>
void ForEachSide(Corners polygon, Visit visit) {
  for (std::size_t i = 0, before = polygon.size() - 1; i < polygon.size(); before = i++)
    visit(polygon[before], polygon[i]);
}

Eigen::Vector2f NearestToOrigin(const Eigen::Vector2f& from, const Eigen::Vector2f& to) {
  const Eigen::Vector2f way = to - from;
  if (way.isZero(0)) return from;
  return from + way * std::clamp(-from.dot(way) / way.squaredNorm(), 0.0F, 1.0F);
}

}  // namespace

bool Contains(Corners polygon, const Eigen::Vector2f& place) {
  bool inside = false;
  ForEachSide(polygon, [&](const Eigen::Vector2f& from, const Eigen::Vector2f& to) {
    const bool rises = to.y() > place.y();
    if ((from.y() > place.y()) != rises && (Cross(to - from, place - from) > 0) == rises) inside = !inside;
  });
  return inside;
}

Eigen::AlignedBox2f BoundsOf(Corners polygon) {
  Eigen::AlignedBox2f bounds;
  for (const Eigen::Vector2f& corner : polygon) bounds.extend(corner);
  return bounds;
}

std::optional<Eigen::Vector2f> Crossing(const Eigen::Vector2f& a, const Eigen::Vector2f& b,
                                        const Eigen::Vector2f& c, const Eigen::Vector2f& d) {
  const float a_side = Cross(d - c, a - c);
  const float b_side = Cross(d - c, b - c);
  if (a_side == b_side || a_side * b_side > 0 || Cross(b - a, c - a) * Cross(b - a, d - a) > 0)
    return std::nullopt;
  return a + (b - a) * (a_side / (a_side - b_side));
}

// The nearest place is the origin, a corner of the overlap, or the nearest place on one of its sides.
std::optional<float> DistanceToOverlap(Corners one, Corners other) {
  const Eigen::Vector2f origin = Eigen::Vector2f::Zero();
  if (Contains(one, origin) && Contains(other, origin)) return 0.0F;
  std::optional<float> nearest;
  const auto take = [&](const Eigen::Vector2f& place) {
    nearest = std::min(nearest.value_or(place.norm()), place.norm());
  };
  const auto take_sides = [&](Corners polygon, Corners within) {
    ForEachSide(polygon, [&](const Eigen::Vector2f& from, const Eigen::Vector2f& to) {
      for (const Eigen::Vector2f& place : {to, NearestToOrigin(from, to)}) {
        if (Contains(within, place)) take(place);
      }
    });
  };
  take_sides(one, other);
  take_sides(other, one);
  ForEachSide(one, [&](const Eigen::Vector2f& a, const Eigen::Vector2f& b) {
    ForEachSide(other, [&](const Eigen::Vector2f& c, const Eigen::Vector2f& d) {
      if (const auto crossing = Crossing(a, b, c, d)) take(*crossing);
    });
  });
  return nearest;
}

float DistanceToSides(Corners polygon, const Eigen::Vector2f& place) {
  float distance = INFINITY;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Eigen::Vector2f side = polygon[(i + 1) % polygon.size()] - polygon[i];
    const float share =
        std::clamp((place - polygon[i]).dot(side) / std::max(side.squaredNorm(), 1e-12F), 0.0F, 1.0F);
    distance = std::min(distance, (polygon[i] + share * side - place).norm());
  }
  return distance;
}

bool Strikes(const Eigen::AlignedBox3f& box, const Eigen::Vector3f& beam) {
  const Eigen::Array3f to_min = box.min().array() / beam.array();
  const Eigen::Array3f to_max = box.max().array() / beam.array();
  const float entry_m = to_min.min(to_max).maxCoeff();
  return entry_m > 0 && entry_m <= to_min.max(to_max).minCoeff();
}

}  // namespace lookout
