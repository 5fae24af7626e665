#include "core/map/hidden_things.hpp"

#include <algorithm>

#include "core/map/clearance.hpp"

namespace lookout {
namespace {

// From the last that was seen of something to the rest of it.
constexpr float kOwnReachM = 0.5F;
constexpr float kFarthestRoamM = 10;

// One body goes out of sight, or comes into it, part by part.
constexpr float kOneBodyM = 1.5F;
constexpr std::int32_t kOneBodyMs = 2000;

}  // namespace

bool HiddenThings::Thing::MayReach(const Eigen::Vector2f& other_m, Stamp now) const {
  return (other_m - place_m).norm() <= 2 * kOwnReachM + kWalkingMps * static_cast<float>(now - time) / 1000;
}

void HiddenThings::Forget(std::size_t slot, bool is_accounted_for) {
  const auto bit = static_cast<std::uint8_t>(1U << slot);
  cells_.ForEachIn(SquareAround(things_[slot]->place_m, kFarthestRoamM + kOneBodyM),
                   [&](const Eigen::Vector2i& index) {
                     MapCell& cell = cells_[index];
                     if ((cell.hiders & bit) != 0 && !is_accounted_for)
                       cell.hidden_cm = MapCell::kAnyHeightCm;
                     cell.hiders &= ~bit;
                   });
  things_[slot].reset();
}

void HiddenThings::Hide(const Eigen::Vector2f& place_m, Stamp time) {
  // What has just come out may have gone in again, and will then come out again.
  if (last_out_ && (last_out_->place_m - place_m).norm() < kOneBodyM) last_out_.reset();
  auto* thing = std::ranges::find_if(things_, [&](const auto& other) {
    return other && (other->place_m - place_m).norm() < kOneBodyM && time - other->time < kOneBodyMs;
  });
  if (thing == things_.end()) {
    thing = std::ranges::max_element(
        things_, {}, [&](const auto& other) { return other ? time - other->time : INT32_MAX; });
    if (*thing) Forget(thing - things_.begin(), false);
  }
  const auto bit = static_cast<std::uint8_t>(1U << (thing - things_.begin()));
  const auto enter = [&](const Eigen::Vector2i& index) {
    if ((cells_[index].hiders & bit) != 0) return;
    const MapCell& cell = cells_.LastLookAt(index, time);
    if (cell.lowest_cm <= kLyingHeightCm || cell.cover == Cover::kUnswept ||
        (cells_.MiddleOf(index) - place_m).norm() > kFarthestRoamM || open_.size() == kMostCells)
      return;
    cells_[index].hiders |= bit;
    if (cell.looked - time < -kLongestBlindnessMs) return;  // It is beyond the map's reach.
    // It cannot pass through what stands in sight.
    if (cell.cover != Cover::kShadow || cell.lowest_cm < MapCell::kAnyHeightCm) open_.push_back(index);
  };
  open_.clear();
  cells_.ForEachIn(SquareAround(place_m, kOwnReachM), enter);
  if (!*thing && !open_.empty()) *thing = {place_m, time};
  for (std::size_t i = 0; i < open_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    for (const Eigen::Vector2i& step : {Eigen::Vector2i(1, 0), {-1, 0}, {0, 1}, {0, -1}})
      enter(open_[i] + step);
  }
}

bool HiddenThings::BringOut(const Eigen::Vector2f& place_m, Stamp time) {
  if (last_out_ && (last_out_->place_m - place_m).norm() < kOneBodyM && time - last_out_->time < kOneBodyMs)
    return true;
  unsigned near = 0;
  cells_.ForEachIn(SquareAround(place_m, kOwnReachM),
                   [&](const Eigen::Vector2i& index) { near |= cells_[index].hiders; });
  std::optional<std::size_t> nearest;
  const auto distance_m = [&](std::size_t slot) { return (things_[slot]->place_m - place_m).norm(); };
  for (std::size_t slot = 0; slot < things_.size(); ++slot) {
    if (things_[slot] && (near >> slot & 1U) != 0 && things_[slot]->MayReach(place_m, time) &&
        (!nearest || distance_m(slot) < distance_m(*nearest)))
      nearest = slot;
  }
  if (!nearest) return false;
  Forget(*nearest, true);
  last_out_ = {place_m, time};
  return true;
}

std::optional<Eigen::Vector2f> HiddenThings::WhoMayBeAt(const Eigen::Vector2i& index, Stamp now) const {
  for (std::size_t slot = 0; slot < things_.size(); ++slot) {
    const auto& thing = things_[slot];
    if (!thing || (cells_[index].hiders >> slot & 1U) == 0) continue;
    if (thing->MayReach(cells_.MiddleOf(index), now)) return thing->place_m;
  }
  return std::nullopt;
}

}  // namespace lookout
