#include "core/map/hidden_things.hpp"

#include <algorithm>

#include "core/map/clearance.hpp"

namespace lookout {
namespace {

// From the last that was seen of something to the rest of it.
constexpr float kOwnReachM = 0.5F;
constexpr float kFarthestRoamM = 10;
constexpr std::int32_t kLongestRoamMs = 20000;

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

void HiddenThings::Enter(const Eigen::Vector2i& index, std::size_t slot, Stamp since) {
  const Thing& thing = *things_[slot];
  const auto bit = static_cast<std::uint8_t>(1U << slot);
  if ((cells_[index].hiders & bit) != 0) return;
  const MapCell& cell = cells_.LastLookAt(index, since);
  if (cell.lowest_cm <= kLyingHeightCm || cell.cover == Cover::kUnswept ||
      (cells_.MiddleOf(index) - thing.place_m).norm() > kFarthestRoamM || open_.size() == kMostCells)
    return;
  cells_[index].hiders |= bit;
  const bool is_beyond_reach = since - cell.looked > kLongestBlindnessMs;
  // It cannot pass through what stands in sight.
  const bool is_behind = cell.cover == Cover::kShadow && cell.lowest_cm == MapCell::kAnyHeightCm;
  if (!is_beyond_reach && (!is_behind || (thing.roams && cells_[index].first_mark == 0)))
    open_.push_back(index);
}

void HiddenThings::Spread(std::size_t slot, Stamp since) {
  for (std::size_t i = 0; i < open_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    for (const Eigen::Vector2i& step : {Eigen::Vector2i(1, 0), {-1, 0}, {0, 1}, {0, -1}})
      Enter(open_[i] + step, slot, since);
  }
  open_.clear();
}

void HiddenThings::Hide(const Eigen::Vector2f& place_m, Stamp time, bool roams) {
  // What has just come out may have gone in again, and will then come out again.
  if (last_out_ && (last_out_->place_m - place_m).norm() < kOneBodyM) last_out_.reset();
  auto* thing = std::ranges::find_if(things_, [&](const auto& other) {
    return other && (other->place_m - place_m).norm() < kOneBodyM && time - other->time < kOneBodyMs;
  });
  const bool is_new = thing == things_.end();
  if (is_new) {
    thing = std::ranges::max_element(
        things_, {}, [&](const auto& other) { return other ? time - other->time : INT32_MAX; });
    if (*thing) Forget(thing - things_.begin(), false);
    *thing = {place_m, time};
  }
  (*thing)->roams |= roams;
  const std::size_t slot = thing - things_.begin();
  cells_.ForEachIn(SquareAround(place_m, kOwnReachM),
                   [&](const Eigen::Vector2i& index) { Enter(index, slot, time); });
  if (is_new && open_.empty()) {
    cells_.ForEachIn(SquareAround(place_m, kOwnReachM),
                     [&](const Eigen::Vector2i& index) { cells_[index].hiders &= ~(1U << slot); });
    return thing->reset();
  }
  Spread(slot, time);
}

void HiddenThings::Roam(Stamp now, Stamp since) {
  for (std::size_t slot = 0; slot < things_.size(); ++slot) {
    std::optional<Thing>& thing = things_[slot];
    if (!thing || !thing->roams) continue;
    cells_.ForEachIn(SquareAround(thing->place_m, kFarthestRoamM), [&](const Eigen::Vector2i& index) {
      const MapCell& cell = cells_[index];
      if ((cell.hiders >> slot & 1U) != 0 && cell.first_mark == 0 && cell.looked - since >= 0 &&
          open_.size() < kMostCells)
        open_.push_back(index);
    });
    thing->roams = now - thing->time < kLongestRoamMs;
    Spread(slot, since);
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
