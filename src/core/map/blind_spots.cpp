#include "core/map/blind_spots.hpp"

#include <algorithm>
#include <array>

#include "core/map/clearance.hpp"

namespace lookout {

const MapCell& BlindSpots::CellAt(const Eigen::Vector2f& place_m) const {
  return cells_.LastLookAt(cells_.IndexOf(place_m),
                           Stamp(moment_.time - std::chrono::milliseconds(moment_.live_ms())));
}

bool BlindSpots::IsUnseenWithin(const Eigen::Vector2f& place_m, float reach_m) const {
  const Eigen::Vector2f way_m = moment_.vehicle_m - place_m;
  return CellAt(place_m + way_m * std::min(reach_m / way_m.norm(), 1.0F)).lowest_cm > kLyingHeightCm;
}

bool BlindSpots::IsAtRim(const Eigen::Vector2f& place_m, float top_m, float by_m) const {
  const MapCell& cell = CellAt(place_m + kTouchingM * (moment_.vehicle_m - place_m).normalized());
  return cell.cover == Cover::kOpen && top_m < static_cast<float>(cell.lowest_cm) / 100 + by_m;
}

bool BlindSpots::IsBesideShadow(const Eigen::Vector2f& place_m, float top_m) const {
  const Eigen::Vector2f along = (place_m - moment_.vehicle_m).normalized();
  const Eigen::Vector2f aside(-along.y(), along.x());
  return std::ranges::any_of(std::array{-0.3F, -0.15F, 0.0F, 0.15F, 0.3F}, [&](float aside_m) {
    const MapCell& cell = CellAt(place_m + aside_m * aside - kTouchingM * along);
    return cell.cover == Cover::kShadow && static_cast<float>(cell.lowest_cm) > 100 * std::min(top_m, 1.0F);
  });
}

// A door slides into its wall, but what was about to leave the beams must touch the wall to be part of it.
bool BlindSpots::MayHaveMerged(const Eigen::Vector2f& place_m, bool was_sinking) const {
  return marks_.AnyNear(place_m, was_sinking ? kNextMarkM : kStrideM, [&](const Mark& mark) {
    return moment_.IsLive(mark) && !mark.is_doubtful() && mark.thickness_m() >= kLeastBulkM;
  });
}

bool BlindSpots::IsBacked(const Mark& mark, float within_m, float above_m, bool by_movers_only) const {
  return marks_.AnyNear(mark.place_m, within_m, [&](const Mark& other) {
    return moment_.IsLive(other) && other.shown_m >= kLeastBulkM &&
           other.last_top_m - other.floor_m > above_m && (other.has_come || !by_movers_only);
  });
}

// The least rocking makes a beam graze a shelf, of which other beams have met the rest.
bool BlindSpots::IsOnFixture(const Mark& mark) const {
  constexpr float kShelfM = 0.4F;
  return marks_.AnyNear(mark.place_m, kShelfM, [&](const Mark& other) {
    const bool is_level = other.thickness_m() > kTouchingM && mark.top_m > other.bottom_m - kLimbM &&
                          mark.top_m < other.top_m + kLimbM;
    return !other.has_come && !other.is_doubtful() && mark.born - other.born > MapMoment::kSettledMs &&
           (is_level || (other.place_m - mark.place_m).norm() < kNextMarkM);
  });
}

}  // namespace lookout
