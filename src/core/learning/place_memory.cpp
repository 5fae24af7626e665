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

PlaceMemory::Cell PlaceMemory::CellOf(const Observation& observation) {
  return {std::lround(observation.position_m.x() / kPlaceCellM),
          std::lround(observation.position_m.y() / kPlaceCellM)};
}

void PlaceMemory::Add(const Observation& observation) {
  if (std::exchange(reset_count_, observation.reset_count) != observation.reset_count ||
      places_.size() >= kMostPlaces) {
    places_.clear();
  }
  Place& place = places_[CellOf(observation)];
  if (place.visits == 0 || observation.time - place.last_visit > kPlaceLifetime)
    place = {observation.time, observation.time, 1};
  if (observation.time - place.last_visit >= kBetweenVisits) {
    place.last_visit = observation.time;
    place.visits = std::min(place.visits + 1, kVisitsOfFixture);
  }
  // A walker's track may also be left behind on a fixture, which was there before.
  place.was_walked_to |= observation.has_travelled && place.visits == 1;
}

void PlaceMemory::VisitAround(const Observation& observation, const auto& visit) const {
  if (observation.reset_count != reset_count_) return;
  const auto [x, y] = CellOf(observation);
  for (const long column : {x - 1, x, x + 1}) {
    for (auto at = places_.lower_bound({column, y - 1}); at != places_.upper_bound({column, y + 1}); ++at) {
      if (observation.time - at->second.last_visit <= kPlaceLifetime) visit(at->second);
    }
  }
}

Duration PlaceMemory::Tenure(const Observation& observation) const {
  Duration longest{};
  VisitAround(observation, [&](const Place& place) {
    if (!place.was_walked_to && place.visits >= kVisitsOfFixture)
      longest = std::max(longest, observation.time - place.first_seen);
  });
  return longest;
}

bool PlaceMemory::IsNew(const Observation& observation) const {
  bool is_new = true;
  VisitAround(observation, [&](const Place& place) { is_new &= place.was_walked_to; });
  return is_new;
}

}  // namespace lookout
