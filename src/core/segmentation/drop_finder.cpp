#include "core/segmentation/drop_finder.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace lookout {
namespace {

constexpr float kLeastFallM = DropFinder::kLeastFallM;
constexpr float kFarthestDropM = 15;

// No ramp for wheels is steeper than the first. Down to the second it is a drop if the ground is level below.
constexpr float kSteepestRamp = 0.17F;
constexpr float kGentlestDrop = 0.07F;

// A drain or a stray echo is narrower.
constexpr float kNarrowestDropM = 0.25F;
constexpr std::size_t kFewestDropWedges = 3;

// Whether the ground beyond the first of `onward` falls no further, or a wall stands on it.
bool LevelsOut(std::span<const ProfileBin> onward, float slope) {
  constexpr float kClearOfNoiseM = 0.5F;
  const ProfileBin& bin = onward.front();
  const auto next = std::ranges::find_if(
      onward, [&](const ProfileBin& other) { return other.range_m > bin.range_m + kClearOfNoiseM; });
  return bin.upright ||
         (next != onward.end() && bin.lowest_m - next->lowest_m < slope / 4 * (next->range_m - bin.range_m));
}

std::optional<Drop> FindDrop(const Floor& floor, float floor_slope, std::span<const ProfileBin> profile) {
  const auto height_of = [&](const ProfileBin& bin) {
    return bin.lowest_m + floor.sensor_height_m - floor_slope * bin.range_m;
  };
  ProfileBin ground{.lowest_m = -floor.sensor_height_m};
  float lowest_ground_m = 0;  // The top of something low may have passed for the ground since.
  for (std::size_t i = 0; i < profile.size() && ground.range_m < kFarthestDropM; ++i) {
    const ProfileBin& bin = profile[i];
    const float fall_m =
        std::min({-bin.surprise_m, ground.lowest_m - bin.lowest_m, lowest_ground_m - height_of(bin)});
    if (fall_m > kLeastFallM && ground.lowest_m < 0) {
      const float void_m = bin.range_m * (bin.lowest_m + fall_m) / bin.lowest_m;
      // No beam passes under ground that is seen: that is a mirror image in a wet floor.
      if (void_m < ground.range_m) continue;
      const float slope = fall_m / (bin.range_m - ground.range_m);
      const bool is_on_ramp = height_of(ground) < -kLeastFallM / 2;
      if (void_m < kFarthestDropM && (slope > kSteepestRamp || (slope > kGentlestDrop && !is_on_ramp &&
                                                                LevelsOut(profile.subspan(i), slope))))
        return Drop{.time = {}, .last_ground_m = ground.range_m, .void_m = void_m};
    }
    if (!bin.is_ground) continue;
    ground = bin;
    lowest_ground_m = std::min(lowest_ground_m, height_of(bin));
  }
  return std::nullopt;
}

}  // namespace

void DropFinder::Follow(const Wedge& wedge, const Floor& floor, std::span<const ProfileBin> profile,
                        Instant time) {
  if (std::exchange(is_taken_, false)) found_.clear();
  std::optional<Drop> drop = FindDrop(floor, floor.gradient.dot(wedge.along), profile);
  if (!drop) {
    run_.clear();
    run_is_wide_ = false;
    return;
  }
  drop->time = time;
  drop->along = wedge.along;
  run_.push_back(*drop);
  const float width_m = static_cast<float>(run_.size()) * kWedgeRad * drop->void_m;
  run_is_wide_ |=
      (run_.size() >= kFewestDropWedges && width_m >= kNarrowestDropM) || run_.size() == run_.capacity();
  if (!run_is_wide_) return;
  // Only a caller who lets two turns pass loses any, and then the oldest.
  if (found_.size() + run_.size() > found_.capacity())
    found_.erase(found_.begin(), found_.begin() + kWedgeCount);
  found_.insert(found_.end(), run_.begin(), run_.end());
  run_.clear();
}

std::span<const Drop> DropFinder::Take() {
  if (std::exchange(is_taken_, true)) found_.clear();
  return {found_.data(), found_.size()};
}

}  // namespace lookout
