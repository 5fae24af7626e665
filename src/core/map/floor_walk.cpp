#include "core/map/floor_walk.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

using Fate = FloorProfile::Fate;

// Over less than this, noise would make the slope.
constexpr float kLeastSampleGapM = 0.4F;
constexpr float kRoughFloorM = 0.04F;

// Two returns that lie more steeply above one another are on a face.
constexpr float kFaceSlope = 0.5F;

// A ray that grazes the floor by less often gives no echo on any floor.
constexpr float kLeastAnsweringSlope = 0.1F;

constexpr int kVoidSlices = 6;
constexpr float kNarrowestVoidM = 0.4F;

const ViewRay* NextEcho(std::span<const ViewRay> rays) {
  const auto next = std::ranges::find_if(rays, &ViewRay::has_echo);
  return next == rays.end() ? nullptr : &*next;
}

bool IsUnder(const ViewRay& ray, const ViewRay* above) {
  return above != nullptr && kFaceSlope * std::abs(above->range_m - ray.range_m) < above->z_m() - ray.z_m();
}

}  // namespace

float FloorProfile::HeightAt(float range_m) const {
  auto before = samples.end() - 1;
  if (range_m >= before->range_m) return before->z_m + last_slope * (range_m - before->range_m);
  while (before->range_m > range_m) --before;
  const Sample& after = before[1];
  return std::lerp(before->z_m, after.z_m, (range_m - before->range_m) / (after.range_m - before->range_m));
}

// Over the floor as it would be if it went on as it does.
float FloorWalk::RiseOf(const ViewRay& ray) const { return ray.z_m() - profile_.HeightAt(ray.range_m); }

std::size_t FloorWalk::AngleOf(const ViewRay& ray, float floor_slope) {
  constexpr float kSlopeStep = 0.035F;
  return static_cast<std::size_t>(
      std::clamp((floor_slope - ray.slope) / kSlopeStep, 0.0F, kAngleCount - 1.0F));
}

// A glossy floor answers only steep rays, so an echo vouches for no flatter angle than it may have had.
void FloorWalk::TakeAsAnswer(const ViewRay& ray) {
  const float rising = RiseOf(ray) > step_m_ / 2 ? kSteepestRamp : 0;
  habits_[AngleOf(ray, std::max(profile_.last_slope, rising))].Add(false);
}

// Other rings have passed over the gap before it, on the way here.
std::optional<Fate> FloorWalk::FateBySeenFloor(const ViewRay& ray, const RaySlice& slice, float gap_m) const {
  constexpr float kFarthestBackM = 1.2F;
  for (float back_m = 0; back_m < std::min(gap_m, kFarthestBackM); back_m += cells_->cell_m()) {
    const MapCell& cell = cells_->At(slice.Place(ray.range_m - back_m));
    if (cell.floor_level == 0) continue;
    const float rise_m = cell.OverFloor(slice.origin_m.z() + ray.z_m());
    if (rise_m > step_m_ + kSteepestRamp * back_m) return Fate::kSolid;
    if (rise_m < step_m_ * 3 / 4 && cell.has_sure_level()) return Fate::kFloor;
    break;
  }
  return std::nullopt;
}

// Of the first of `onward`.
Fate FloorWalk::FateOfEcho(const RaySlice& slice, std::span<const ViewRay> onward) const {
  const ViewRay& ray = onward.front();
  const float rise_m = RiseOf(ray);
  if (rise_m < -step_m_) {
    // No ray passes under floor that is seen: that is a mirror image in a wet one.
    const bool is_image = std::ranges::any_of(onward.subspan(1), [&](const ViewRay& other) {
      return other.has_echo() && other.range_m < ray.range_m - kLeastSampleGapM &&
             std::abs(RiseOf(other)) < step_m_;
    });
    return is_image ? Fate::kOpen : Fate::kFloor;
  }
  if (rise_m <= step_m_) return Fate::kFloor;
  const float onward_m = ray.range_m - profile_.samples.back().range_m;
  if (rise_m > kRoughFloorM + kSteepestRamp * onward_m) return Fate::kSolid;
  // Nor can a ramp pass through the place where a lower ray ended, as on the front of a table.
  if (lowest_solid_ && rise_m > RiseOf(*lowest_solid_) + kRoughFloorM +
                                    kSteepestRamp * std::max(ray.range_m - lowest_solid_->range_m, 0.0F))
    return Fate::kSolid;
  if (const std::optional<Fate> fate = FateBySeenFloor(ray, slice, onward_m)) return *fate;

  return StaysUp(onward, rise_m) ? Fate::kFloor : Fate::kSolid;
}

// Rings on a ramp look just like rings on somebody who lies there, but the floor beyond a ramp stays up.
bool FloorWalk::StaysUp(std::span<const ViewRay> onward, float rise_m) const {
  constexpr float kLongestBodyM = 2;
  const float range_m = onward.front().range_m;
  bool stays_up = false;
  for (const ViewRay& other : onward.subspan(1)) {
    if (!other.has_echo()) continue;
    const float gap_m = other.range_m - range_m;
    const float more_m = RiseOf(other) - rise_m;
    if (gap_m < -kLeastSampleGapM) continue;  // It hangs in front.
    if (more_m > kRoughFloorM / 2 + kSteepestRamp * gap_m) break;
    if (gap_m < kLeastSampleGapM) continue;
    // The next ring must land about as high, and no later one may pass low within the length of a body.
    const ViewRay over_end{std::min(other.range_m, range_m + kLongestBodyM), other.slope};
    if (RiseOf(stays_up ? over_end : other) < (stays_up ? rise_m / 2 : rise_m * 2 / 3)) return false;
    stays_up = true;
    if (gap_m > kLongestBodyM) break;
  }
  return stays_up;
}

void FloorWalk::TakeAsFloor(const ViewRay& ray) {
  const FloorProfile::Sample last = profile_.samples.back();
  const float gap_m = ray.range_m - last.range_m;
  if (gap_m < kLeastSampleGapM) return;
  profile_.samples.push_back({ray.range_m, ray.z_m()});
  lowest_solid_.reset();
  constexpr float kSlopeMemoryM = 0.5F;
  constexpr float kSteepestFloor = 2 * kSteepestRamp;
  profile_.last_slope =
      std::clamp((profile_.last_slope * kSlopeMemoryM + ray.z_m() - last.z_m) / (kSlopeMemoryM + gap_m),
                 -kSteepestFloor, kSteepestFloor);
}

void FloorWalk::TakeSilence(std::size_t row, std::span<const ViewRay> onward) {
  const ViewRay& ray = onward.front();
  const FloorProfile::Sample& last = profile_.samples.back();
  const float closing = profile_.last_slope - ray.slope;
  profile_.fates[row] = Fate::kOpen;
  if (closing <= 0) return;
  const float end_m = profile_.ends_m[row] =
      last.range_m + std::max(ray.slope * last.range_m - last.z_m, 0.0F) / closing;
  if (closing < kLeastAnsweringSlope) return;
  // A pattern that wanders may have had no ray in one row.
  if (!has_fixed_rows_ && onward.size() > 1 && onward[1].has_echo()) return;
  EchoHabit& habit = habits_[AngleOf(ray, std::min(profile_.last_slope, 0.0F))];  // A ramp may level out.
  const int run = silent_runs_[row] = std::min(silent_runs_[row] + 1, kSliceCount);
  if (habit.Explains(run)) return habit.Add(true);
  if (!habit.answers()) return;
  profile_.fates[row] = Fate::kDark;
  // What stands before that place may be black down there, or too near for an echo.
  const ViewRay* const above = NextEcho(onward);
  if (above != nullptr && above->range_m < end_m) return;
  if (profile_.void_m == 0 && run >= kVoidSlices &&
      static_cast<float>(run) * kSliceRad * end_m >= kNarrowestVoidM)
    profile_.void_m = end_m;
}

// Under a ray that meets the floor, the vehicle itself stops those rows that have never had an echo, and a
// few that have had none over some way.
std::size_t FloorWalk::FirstFreeRow(int index, const RaySlice& slice) {
  constexpr float kProvingWayM = 2;
  constexpr float kWidestShade = 1.35F;
  const ViewRay* const lowest = NextEcho(slice.rays);
  if (lowest == nullptr) return 0;
  const auto row = static_cast<std::uint8_t>(lowest - slice.rays.data());
  Shade& shade = shades_[index];
  const float rise_m = RiseOf(*lowest);
  const bool is_floor =
      std::abs(rise_m) < 2 * step_m_ && profile_.first_slope - lowest->slope > kLeastAnsweringSlope;
  const bool is_narrow = slice.rays.front().slope >= kWidestShade * lowest->slope;
  const bool has_stayed =
      is_floor && is_narrow && (slice.origin_m.head<2>() - shade.since_m).norm() > kProvingWayM;
  if ((row <= shade.first_free_row && rise_m > -2 * step_m_) || has_stayed) shade.first_free_row = row;
  if (row <= shade.first_free_row || !is_floor) shade.since_m = slice.origin_m.head<2>();
  return is_floor ? shade.first_free_row : 0;
}

const FloorProfile& FloorWalk::Follow(int index, const RaySlice& slice, float lidar_height_m, float slope) {
  profile_.samples.assign({{0, -lidar_height_m}});
  profile_.first_slope = profile_.last_slope = slope;
  profile_.void_m = 0;
  const std::span<const ViewRay> rays = slice.rays;

  lowest_solid_.reset();
  const std::size_t first_row = FirstFreeRow(index, slice);

  const ViewRay* below = nullptr;
  for (std::size_t row = 0; row < rays.size(); ++row) {
    const ViewRay& ray = rays[row];
    Fate& fate = profile_.fates[row] = Fate::kAbsent;
    profile_.ends_m[row] = ray.range_m;
    if (row < first_row || ray.range_m == ViewRay::kAbsent) continue;
    if (ray.is_silent()) {
      TakeSilence(row, rays.subspan(row));
      continue;
    }
    silent_runs_[row] = 0;
    fate = FateOfEcho(slice, rays.subspan(row));
    if (fate == Fate::kOpen) profile_.ends_m[row] = lidar_height_m / std::max(slope - ray.slope, 0.01F);
    if (fate == Fate::kFloor) {
      // The foot of a face is no floor, unless it is that of a pit's far side.
      const bool is_foot =
          IsUnder(ray, NextEcho(rays.subspan(row + 1))) || (below != nullptr && IsUnder(*below, &ray));
      // Nor does it show that the floor answers, and neither does a wall's image in it.
      const bool is_sunk = RiseOf(ray) < -step_m_;
      if (!is_foot && !is_sunk) TakeAsAnswer(ray);
      if (!is_foot || is_sunk) TakeAsFloor(ray);
    }
    if (fate == Fate::kSolid && !lowest_solid_) lowest_solid_ = ray;
    below = &ray;
  }
  return profile_;
}

}  // namespace lookout
