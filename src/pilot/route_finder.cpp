#include "pilot/route_finder.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <queue>

namespace lookout {
namespace {

constexpr float kRouteCellM = 0.2F;
constexpr int kReachCells = 60;
constexpr int kSideCells = 2 * kReachCells + 1;

// The route keeps the second from everything where it can, and the first always.
constexpr float kLeastRoomM = 0.05F;
constexpr float kWantedRoomM = 0.45F;
constexpr float kCostOfTightness = 4;

Eigen::Vector2d MiddleOfCell(const std::array<std::int64_t, 2>& cell) {
  return (Eigen::Vector2d(cell[0], cell[1]).array() + 0.5) * kRouteCellM;
}

// A square of cells around the vehicle, and the room that it would have in each.
class RoomMap {
 public:
  RoomMap() : rooms_m_(Eigen::Index{kSideCells} * kSideCells, kWantedRoomM) {}

  static int CellAt(const Eigen::Vector2f& place_m) {
    const Eigen::Array2i cell =
        (place_m.array() / kRouteCellM).rint().max(1 - kReachCells).min(kReachCells - 1).cast<int>() +
        kReachCells;
    return cell.x() * kSideCells + cell.y();
  }
  static Eigen::Vector2f PlaceOf(int cell) {
    return kRouteCellM *
           Eigen::Vector2i(cell / kSideCells - kReachCells, cell % kSideCells - kReachCells).cast<float>();
  }

  void Add(const Eigen::Vector2f& fixture_m, float radius_m) {
    const int reach = static_cast<int>((radius_m + kWantedRoomM) / kRouteCellM) + 1;
    for (int x = -reach; x <= reach; ++x) {
      for (int y = -reach; y <= reach; ++y) {
        const int cell = CellAt(fixture_m + kRouteCellM * Eigen::Vector2i(x, y).cast<float>());
        rooms_m_[cell] = std::min(rooms_m_[cell], (PlaceOf(cell) - fixture_m).norm() - radius_m);
      }
    }
  }

  [[nodiscard]] float RoomIn(int cell) const { return rooms_m_[cell]; }

  // Without less room on the way than at its ends.
  [[nodiscard]] bool IsStraightTo(const Eigen::Vector2f& place_m) const {
    constexpr float kSlackM = 0.05F;
    const float least_m =
        std::min(RoomIn(CellAt(Eigen::Vector2f::Zero())), RoomIn(CellAt(place_m))) - kSlackM;
    const int steps = 1 + static_cast<int>(place_m.norm() / kRouteCellM);
    for (int i = 1; i <= steps; ++i) {
      if (RoomIn(CellAt(place_m * i / steps)) < std::max(least_m, 0.0F)) return false;
    }
    return true;
  }

 private:
  std::vector<float> rooms_m_;
};

// A*, to the goal or, if that lies outside, towards it until the map's edge. Returns the cells from last to
// first.
std::vector<int> FindRoute(const RoomMap& map, const Eigen::Vector2f& goal_m) {
  const auto left_m = [&](int cell) { return (goal_m - RoomMap::PlaceOf(cell)).norm(); };
  const auto is_at_edge = [](const Eigen::Vector2f& place_m) {
    return place_m.cwiseAbs().maxCoeff() > (kReachCells - 1.5F) * kRouteCellM;
  };
  const int start = RoomMap::CellAt(Eigen::Vector2f::Zero());
  std::vector<float> costs(Eigen::Index{kSideCells} * kSideCells, std::numeric_limits<float>::infinity());
  std::vector<int> parents(costs.size(), start);
  std::priority_queue<std::pair<float, int>, std::vector<std::pair<float, int>>, std::greater<>> open;
  costs[start] = 0;
  for (open.emplace(left_m(start), start); !open.empty();) {
    const auto [estimate, cell] = open.top();
    open.pop();
    if (estimate > costs[cell] + left_m(cell)) continue;
    const bool ends_at_edge = is_at_edge(RoomMap::PlaceOf(cell));
    if (ends_at_edge ? is_at_edge(goal_m) : left_m(cell) < kArrivedWithinM) {
      std::vector route{cell};
      while (route.back() != start) route.push_back(parents[route.back()]);
      return route;
    }
    if (ends_at_edge) continue;
    for (const int step :
         {-kSideCells - 1, -kSideCells, -kSideCells + 1, -1, 1, kSideCells - 1, kSideCells, kSideCells + 1}) {
      const int next = cell + step;
      // Out of a tight spot there is always a way to more room.
      if (map.RoomIn(next) < kLeastRoomM && map.RoomIn(next) <= map.RoomIn(cell)) continue;
      const float length_m = (RoomMap::PlaceOf(next) - RoomMap::PlaceOf(cell)).norm();
      const float cost =
          costs[cell] + length_m * (1 + kCostOfTightness * (1 - map.RoomIn(next) / kWantedRoomM));
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      parents[next] = cell;
      open.emplace(cost + left_m(next), next);
    }
  }
  return {};
}

}  // namespace

void RouteFinder::Add(const Outlook& outlook) {
  std::erase_if(fixtures_, [&](const auto& cell) {
    const Eigen::Vector2f way_m = (MiddleOfCell(cell) - outlook.position_m).template cast<float>();
    return way_m.norm() + kRouteCellM < outlook.FreeRangeTowards(way_m) ||
           way_m.norm() > 2 * kReachCells * kRouteCellM;
  });
  for (const Eigen::Vector2f& fixture_m : outlook.fixtures_m) {
    const Eigen::Array2d cell =
        ((outlook.position_m + fixture_m.cast<double>()) / kRouteCellM).array().floor();
    fixtures_.insert({static_cast<std::int64_t>(cell.x()), static_cast<std::int64_t>(cell.y())});
  }
}

std::optional<Eigen::Vector2f> RouteFinder::NextPlace(const Eigen::Vector2d& position_m,
                                                      const Eigen::Vector2d& goal_m) const {
  RoomMap map;
  for (const auto& cell : fixtures_) map.Add((MiddleOfCell(cell) - position_m).cast<float>(), radius_m_);
  Eigen::Vector2f way_m = (goal_m - position_m).cast<float>();
  const Eigen::Vector2f within_map_m = way_m * std::min(1.0F, kReachCells * kRouteCellM / way_m.norm());
  if (map.IsStraightTo(within_map_m)) return way_m;
  const std::vector<int> route = FindRoute(map, way_m);
  if (route.empty()) return std::nullopt;
  const auto farthest =
      std::ranges::find_if(route, [&](int cell) { return map.IsStraightTo(RoomMap::PlaceOf(cell)); });
  constexpr std::ptrdiff_t kFewestCells = 3;
  const Eigen::Vector2f place_m =
      RoomMap::PlaceOf(*std::min(farthest, route.end() - std::min(kFewestCells, std::ssize(route))));
  return place_m.isZero() ? way_m : place_m;
}

}  // namespace lookout
