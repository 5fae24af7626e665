#include "core/learning/place_memory.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

using namespace std::chrono_literals;

constexpr double kPlaceCellM = 0.4;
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
  // A walker's track may also be left behind on a fixture, which was there before.
  place.was_walked_to |= glimpse.has_travelled && place.visits == 1;
}

void PlaceMemory::VisitAround(const Glimpse& glimpse, const auto& visit) const {
  if (glimpse.reset_count != reset_count_) return;
  const auto [x, y] = CellOf(glimpse);
  for (const long column : {x - 1, x, x + 1}) {
    for (auto at = places_.lower_bound({column, y - 1}); at != places_.upper_bound({column, y + 1}); ++at) {
      if (glimpse.time - at->second.last_visit <= kPlaceLifetime) visit(at->second);
    }
  }
}

Duration PlaceMemory::Tenure(const Glimpse& glimpse) const {
  Duration longest{};
  VisitAround(glimpse, [&](const Place& place) {
    if (!place.was_walked_to && place.visits >= kVisitsOfFixture)
      longest = std::max(longest, glimpse.time - place.first_seen);
  });
  return longest;
}

bool PlaceMemory::IsNew(const Glimpse& glimpse) const {
  bool is_new = true;
  VisitAround(glimpse, [&](const Place& place) { is_new &= place.was_walked_to; });
  return is_new;
}

}  // namespace lookout
