#include "zones/free_range.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/polygon.hpp"
#include "zones/direction_vectors.hpp"

namespace lookout {
namespace {

std::size_t DirectionTo(const Eigen::Vector2f& place_m) {
  return DirectionOf(std::atan2(place_m.y(), place_m.x()));
}

std::size_t Next(std::size_t direction) { return (direction + 1) % kDirectionCount; }

// Most tracks stand behind others, and one arctangent shows it.
bool IsOutOfReach(Corners polygon, const RangeByDirection& ranges_m) {
  const Eigen::AlignedBox2f bounds = BoundsOf(polygon);
  const float distance_m = bounds.exteriorDistance(Eigen::Vector2f::Zero());
  if (bounds.diagonal().norm() / 2 > distance_m * kDirectionRad) return false;
  const std::size_t middle = DirectionTo(bounds.center());
  return distance_m >=
         std::max({ranges_m[middle], ranges_m[Next(middle)], ranges_m[Next(middle + kDirectionCount - 2)]});
}

}  // namespace

// Within one direction a side is nearest at a corner or at a border, to a part in a thousand.
void ShortenTo(Corners polygon, RangeByDirection& ranges_m) {
  if (polygon.empty() || IsOutOfReach(polygon, ranges_m)) return;
  if (Contains(polygon, Eigen::Vector2f::Zero())) return ranges_m.fill(0);
  const auto shorten = [&](std::size_t direction, float range_m) {
    ranges_m[direction] = std::min(ranges_m[direction], range_m);
  };
  const Eigen::Vector2f* from = &polygon.back();
  std::size_t from_direction = DirectionTo(*from);
  for (const Eigen::Vector2f& to : polygon) {
    const std::size_t to_direction = DirectionTo(to);
    shorten(to_direction, to.norm());
    // The sides that face the origin run clockwise round it, and the others lie behind them.
    const float turn = Cross(to, *from);
    for (std::size_t i = to_direction; turn > 0 && i != from_direction; i = Next(i)) {
      const float range_m = turn / Cross(BorderBefore(Next(i)), *from - to);
      if (!(range_m > 0)) break;  // Rounding has put the two corners' directions the wrong way round.
      shorten(i, range_m);
      shorten(Next(i), range_m);
    }
    from = &to;
    from_direction = to_direction;
  }
}

}  // namespace lookout
