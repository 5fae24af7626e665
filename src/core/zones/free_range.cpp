#include "core/zones/free_range.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/geometry/polygon.hpp"
#include "core/zones/direction_vectors.hpp"

namespace lookout {
namespace {

std::size_t Next(std::size_t direction) { return direction + 1 < kDirectionCount ? direction + 1 : 0; }

// Each step of the table is narrower than a direction, so at most one border lies in it.
std::size_t DirectionTo(const Eigen::Vector2f& place_m) {
  constexpr std::size_t kSteps = 256;
  static_assert(kDirectionCount % 4 == 0 && 2 * kDirectionCount <= kSteps);
  static const auto kFirstDirections = [] {
    std::array<std::uint8_t, kSteps> firsts{};
    const std::size_t at_zero = DirectionOf(Radians(-89.0F));
    for (std::size_t i = 0; i < kDirectionCount; ++i) {
      const std::size_t direction = (at_zero + i) % kDirectionCount;
      const Eigen::Vector2f& border = BorderBefore(direction);
      const auto step =
          i == 0 ? 0 : static_cast<std::ptrdiff_t>(kSteps * TurnFraction(border.x(), border.y())) + 1;
      std::fill(firsts.begin() + step, firsts.end(), direction);
    }
    return firsts;
  }();
  const std::size_t first =
      kFirstDirections[static_cast<int>(kSteps * TurnFraction(place_m.x(), place_m.y())) & (kSteps - 1)];
  return Cross(BorderBefore(Next(first)), place_m) >= 0 ? Next(first) : first;
}

// Most tracks stand behind others, and one direction shows it.
bool IsOutOfReach(Corners polygon, const RangeByDirection& ranges_m) {
  const Eigen::AlignedBox2f bounds = BoundsOf(polygon);
  const float distance_m = bounds.exteriorDistance(Eigen::Vector2f::Zero());
  if (bounds.diagonal().norm() / 2 > distance_m * kDirectionRad) return false;
  const std::size_t middle = DirectionTo(bounds.center());
  return distance_m >= std::max({ranges_m[middle], ranges_m[Next(middle)],
                                 ranges_m[(middle + kDirectionCount - 1) % kDirectionCount]});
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
