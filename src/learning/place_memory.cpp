#include "learning/place_memory.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr double kPlaceCellM = 0.4;
constexpr Duration kLongestStand = 150s;
constexpr Duration kBetweenVisits = 20s;
constexpr int kVisitsOfFixture = 3;

// Odometry drifts, so what is older lies elsewhere by now.
constexpr Duration kPlaceLifetime = 10min;
constexpr std::size_t kMostPlaces = 20'000;

}  // namespace

PlaceMemory::Cell PlaceMemory::CellOf(const Glimpse& glimpse) {
  return {std::lround(glimpse.position_m.x() / kPlaceCellM),
          std::lround(glimpse.position_m.y() / kPlaceCellM)};
}

void PlaceMemory::Add(const Glimpse& glimpse) {
  if (std::exchange(reset_count_, glimpse.reset_count) != glimpse.reset_count ||
      places_.size() >= kMostPlaces) {
    places_.clear();
  }
  Place& place = places_[CellOf(glimpse)];
  if (place.visits == 0 || glimpse.time - place.last_visit > kPlaceLifetime)
    place = {glimpse.time, glimpse.time, 1};
  if (glimpse.time - place.last_visit >= kBetweenVisits) {
    place.last_visit = glimpse.time;
    place.visits = std::min(place.visits + 1, kVisitsOfFixture);
  }
  if (glimpse.has_travelled) place.walked_to = glimpse.time;
}

bool PlaceMemory::HoldsFixture(const Glimpse& glimpse) const {
  const auto [x, y] = CellOf(glimpse);
  bool has_lasted = false;
  for (const long column : {x - 1, x, x + 1}) {
    for (auto at = places_.lower_bound({column, y - 1}); at != places_.upper_bound({column, y + 1}); ++at) {
      const Place& place = at->second;
      if (glimpse.time - place.last_visit > kPlaceLifetime) continue;
      if (place.walked_to != Instant::min()) return false;
      has_lasted |= place.visits >= kVisitsOfFixture && glimpse.time - place.first_seen >= kLongestStand;
    }
  }
  return has_lasted && glimpse.reset_count == reset_count_;
}

}  // namespace lookout
