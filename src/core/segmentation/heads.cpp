#include "core/segmentation/heads.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <span>

namespace lookout {
namespace {

constexpr float kLowestCrownM = 1.4F;
constexpr float kHighestCrownM = 2.05F;
constexpr float kCrownDepthM = 0.1F;  // This far down from its top, a head is still clear of the shoulders.
constexpr float kHeadHeightM = 0.2F;
constexpr float kWidestHandM = 0.12F;
constexpr float kHeadReachM = 0.25F;
constexpr float kShoulderReachM = 0.35F;
constexpr float kClearAroundHeadM = 0.45F;
constexpr float kHeadsApartM = 0.4F;
constexpr float kRucksackReachM = 0.47F;  // A lower peak this near a head may be carried on the back.
constexpr float kFarthestHeadsM = 1.2F;
constexpr float kStrideReachM = 0.55F;
constexpr float kLeastTrunkM = 0.6F;
constexpr std::size_t kMostGroupCells = 200;
constexpr std::uint32_t kFewestBodyPoints = 12;

// The places that are taller than anybody. There is room for a sign that people pass, not for a tree.
using Posts = boost::container::static_vector<Eigen::Vector2f, 12>;

struct Crown {
  Eigen::Vector2f place_m;
  float top_m = 0;
};

bool IsWithin(const Eigen::Vector2f& a_m, const Eigen::Vector2f& b_m, float reach_m) {
  return (a_m - b_m).squaredNorm() < reach_m * reach_m;
}

// The highest cell away from `posts` and from `taller` and its shoulders, if it is the top of a head on a
// trunk.
std::optional<Crown> HighestCrown(const ObstacleGrid& grid, CellSpan cells, const Posts& posts,
                                  const std::optional<Crown>& taller) {
  const Cell* peak = nullptr;
  for (const Cell* cell : cells) {
    if (peak != nullptr && cell->top_m <= peak->top_m) continue;
    const Eigen::Vector2f place_m = grid.Middle(*cell);
    if (taller && IsWithin(place_m, taller->place_m, kHeadsApartM)) continue;
    const auto is_beside = [&](const Eigen::Vector2f& post_m) {
      return IsWithin(place_m, post_m, kClearAroundHeadM);
    };
    if (std::ranges::none_of(posts, is_beside)) peak = cell;
  }
  if (peak == nullptr || peak->top_m - peak->ground_m < kLowestCrownM) return std::nullopt;

  const Eigen::Vector2f peak_m = grid.Middle(*peak);
  Eigen::Vector2f sum_m = Eigen::Vector2f::Zero();
  float count = 0;
  bool has_trunk = false;
  for (const Cell* cell : cells) {
    const Eigen::Vector2f place_m = grid.Middle(*cell);
    if (!IsWithin(place_m, peak_m, kClearAroundHeadM)) continue;
    if (taller && IsWithin(place_m, taller->place_m, kShoulderReachM)) continue;
    has_trunk |= cell->top_m - cell->bottom_m > kLeastTrunkM;
    if (cell->top_m < peak->top_m - kCrownDepthM) continue;
    if (cell->top_m > peak->top_m || !IsWithin(place_m, peak_m, kHeadReachM)) return std::nullopt;
    sum_m += place_m;
    ++count;
  }
  if (!has_trunk) return std::nullopt;
  return Crown{.place_m = sum_m / count, .top_m = peak->top_m};
}

// Across the line of sight. Cells cannot tell, because they also hold the shoulders below.
float HeadWidthM(const ObstacleGrid& grid, CellSpan cells, const Crown& crown) {
  const Eigen::Vector2f across = Eigen::Vector2f(-crown.place_m.y(), crown.place_m.x()).normalized();
  const float chin_m = crown.top_m - kHeadHeightM;
  float left_m = -kHeadReachM;
  float right_m = kHeadReachM;
  for (const Cell* cell : cells) {
    if (cell->top_m < chin_m || !IsWithin(grid.Middle(*cell), crown.place_m, kHeadReachM)) continue;
    for (const Point& point :
         std::span(grid[cell->wedge].points).subspan(cell->first_point, cell->point_count)) {
      if (point.z_m < chin_m) continue;
      const float aside_m = across.dot(Eigen::Vector2f(point.x_m, point.y_m));
      left_m = std::max(left_m, aside_m);
      right_m = std::min(right_m, aside_m);
    }
  }
  return left_m - right_m;
}

}  // namespace

bool HeadPair::Owns(std::size_t head, const Eigen::Vector2f& place_m) const {
  return IsWithin(place_m, places_m[head], std::min(kStrideReachM, (place_m - places_m[1 - head]).norm()));
}

std::optional<HeadPair> FindHeadPair(const ObstacleGrid& grid, CellSpan cells) {
  if (cells.size() > kMostGroupCells) return std::nullopt;
  Posts posts;
  for (const Cell* cell : cells) {
    if (cell->top_m - cell->ground_m <= kHighestCrownM) continue;
    if (posts.size() == Posts::capacity()) return std::nullopt;
    posts.push_back(grid.Middle(*cell));
  }
  const std::optional<Crown> first = HighestCrown(grid, cells, posts, std::nullopt);
  if (!first) return std::nullopt;
  const std::optional<Crown> second = HighestCrown(grid, cells, posts, first);
  if (!second) return std::nullopt;
  const float apart_m = (first->place_m - second->place_m).norm();
  if (apart_m < kRucksackReachM || apart_m > kFarthestHeadsM) return std::nullopt;

  HeadPair pair{.places_m = {first->place_m, second->place_m}};
  std::array<std::uint32_t, 3> points{};  // Of either, and of neither.
  for (const Cell* cell : cells) {
    const Eigen::Vector2f place_m = grid.Middle(*cell);
    points[pair.Owns(0, place_m) ? 0 : pair.Owns(1, place_m) ? 1 : 2] += cell->point_count;
  }
  // Where most of it belongs to neither, these are two shoots on a bush.
  if (std::min(points[0], points[1]) < kFewestBodyPoints || points[2] > points[0] + points[1])
    return std::nullopt;
  // A raised hand is a peak too.
  if (std::min(HeadWidthM(grid, cells, *first), HeadWidthM(grid, cells, *second)) < kWidestHandM)
    return std::nullopt;
  pair.has_company = points[2] >= kFewestBodyPoints;
  return pair;
}

}  // namespace lookout
