#include "core/segmentation/ground_follower.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ranges>

namespace lookout {
namespace {

constexpr float kRoughnessM = 0.04F;

// The ground may bend by a ramp's slope for a short way, and by a road's over any distance.
constexpr float kRampBend = 0.16F;
constexpr float kRampReachM = 1.5F;
constexpr float kRoadBend = 0.03F;
constexpr float kPitchingBend = 0.08F;
constexpr float kHiddenBend = 0.01F;
constexpr float kPavementBend = 0.02F;
constexpr float kSteepestGround = 0.35F;

constexpr float kSlopeReachM = 2;
constexpr float kHeightMemoryM = 0.3F;
constexpr float kSlopeMemoryM = 1.5F;
constexpr float kTrendMemoryM = 4;
constexpr float kHighestKerbM = 0.3F;
constexpr float kLongestLowObstacleM = 1;
constexpr float kLowestBodyM = 0.4F;
constexpr float kHighestBodyM = 2;
constexpr float kFaceRiseM = 0.12F;

// How far the ground may lie from what was expected, `distance_m` from where it was last seen.
float AllowedBend(float distance_m) {
  return kRoughnessM + kRoadBend * distance_m + (kRampBend - kRoadBend) * std::min(distance_m, kRampReachM);
}

// Whether one of the next bins shows this one to be on a steep face, or a beam that passed beneath it.
bool IsOnSomething(const ProfileBin& bin, std::span<const ProfileBin> beyond) {
  constexpr std::size_t kLookAhead = 4;
  if (beyond.empty()) return false;
  if (beyond.front().bin == bin.bin + 1) {
    const float rise_m = beyond.front().lowest_m - bin.lowest_m;
    if (beyond.front().upright || (rise_m > kFaceRiseM && rise_m < 1)) return true;
  }
  return std::ranges::any_of(beyond.first(std::min(beyond.size(), kLookAhead)), [&](const ProfileBin& other) {
    return other.lowest_m * bin.range_m < (bin.lowest_m - 2 * kRoughnessM) * other.range_m;
  });
}

// Whether the returns some way beyond a raised bin stay up with it, as on a ramp or a pavement and not behind
// a box.
bool StaysUp(const ProfileBin& bin, std::span<const ProfileBin> beyond, float rise_m) {
  const auto next = std::ranges::find_if(
      beyond, [&](const ProfileBin& other) { return other.range_m > bin.range_m + kLongestLowObstacleM; });
  if (next == beyond.end() || next->upright) return false;
  const float onward_m = next->lowest_m - bin.lowest_m;
  return onward_m > -rise_m / 3 && onward_m < kSteepestGround * (next->range_m - bin.range_m);
}

enum class Verdict : std::uint8_t { kObstacle, kPerhaps, kGround };

// Judges the first of `onward`, which lies `rise_m` above what ground seen `distance_m` away leads one to
// expect.
Verdict Judge(std::span<const ProfileBin> onward, float rise_m, float distance_m, bool behind_body) {
  const ProfileBin& bin = onward.front();
  // The lowest return on something upright may be well above its foot.
  if (bin.upright) return Verdict::kObstacle;
  // Nothing solid is lost by following the ground down, but an echo from under a wet road must not lead it
  // there.
  if (rise_m < kRoughnessM)
    return rise_m > -2 * AllowedBend(distance_m) ? Verdict::kGround : Verdict::kObstacle;
  // What shows above a car or a hedge is far more often more of it than a ramp.
  const float allowed_m = behind_body ? kRoughnessM + kHiddenBend * distance_m : AllowedBend(distance_m);
  const float conceivable_m = behind_body ? allowed_m : allowed_m + (kPitchingBend - kRoadBend) * distance_m;
  if (rise_m >= conceivable_m || IsOnSomething(bin, onward.subspan(1))) return Verdict::kObstacle;
  if (rise_m >= allowed_m) return Verdict::kPerhaps;
  // Where the rings lie far apart, one of them on a ramp looks just like one on somebody lying on the floor.
  const bool is_borne_out = rise_m < bin.ground_thickness_m || StaysUp(bin, onward.subspan(1), rise_m);
  return is_borne_out ? Verdict::kGround : Verdict::kPerhaps;
}

}  // namespace

// A local slope is trusted for some metres; beyond them the ground is taken to follow its trend.
inline float GroundFollower::HeightFrom(const Foothold& from, float range_m) {
  const float outward_m = range_m - from.range_m;
  const float near_m = std::min(outward_m, kSlopeReachM);
  return from.z_m + from.trend * (outward_m - near_m) + from.slope * near_m;
}

inline GroundFollower::Expectation GroundFollower::NearestExpectation(const Expectation& own,
                                                                      const ProfileBin& bin) const {
  const float wedge_m = kWedgeRad * bin.range_m;
  const auto trail = std::span(trail_).subspan(bin.bin / kBinsPerFoothold, 3);
  // Positive floats are ordered like their bits, so the least of these says which foothold it is, too.
  std::uint64_t nearest = std::numeric_limits<std::uint64_t>::max();
  for (std::size_t i = 0; i < trail.size(); ++i) {
    const float distance_m =
        std::abs(bin.range_m - trail[i].range_m) + static_cast<float>(wedge_ - trail[i].wedge) * wedge_m;
    nearest = std::min(nearest, std::uint64_t{std::bit_cast<std::uint32_t>(distance_m)} << 32 | i);
  }
  const auto distance_m = std::bit_cast<float>(static_cast<std::uint32_t>(nearest >> 32));
  if (distance_m >= own.distance_m) return own;
  return {HeightFrom(trail[nearest & 3], bin.range_m), distance_m};
}

void GroundFollower::WalkOutwards(std::span<ProfileBin> profile, Foothold last) {
  bool behind_body = false;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    ProfileBin& bin = profile[i];
    const Expectation own{HeightFrom(last, bin.range_m), bin.range_m - last.range_m};
    const float surprise_m = bin.lowest_m - own.z_m;
    bin.surprise_m = surprise_m;
    const bool as_expected = !bin.upright && std::abs(surprise_m) < kRoughnessM;
    const Expectation nearest = as_expected ? own : NearestExpectation(own, bin);
    const float rise_m = bin.lowest_m - nearest.z_m;

    Verdict verdict =
        as_expected ? Verdict::kGround : Judge(profile.subspan(i), rise_m, nearest.distance_m, behind_body);
    if (verdict == Verdict::kGround && surprise_m > kHighestKerbM + AllowedBend(own.distance_m))
      verdict = Verdict::kPerhaps;
    if (verdict != Verdict::kGround) {
      bin.may_be_ground = verdict == Verdict::kPerhaps;
      bin.ground_m = nearest.z_m;
      bin.ground_distance_m = nearest.distance_m;
      behind_body |= !bin.may_be_ground && rise_m < kHighestBodyM && (bin.upright || rise_m > kLowestBodyM);
      continue;
    }
    // Height and slope follow with a lag, so that many small rises do not lead up the side of a car.
    // Each bin waits for the one before, so nothing that depends on its height is divided.
    const float z_m = nearest.z_m + rise_m * (nearest.distance_m / (nearest.distance_m + kHeightMemoryM));
    const auto followed = [&](float slope, float memory_m) {
      const float per_m = 1 / (memory_m + own.distance_m);
      return std::min(std::max(per_m * (slope * memory_m - last.z_m + z_m), -kSteepestGround),
                      kSteepestGround);
    };
    last = {.range_m = bin.range_m,
            .z_m = z_m,
            .slope = followed(last.slope, kSlopeMemoryM),
            .trend = followed(last.trend, kTrendMemoryM),
            .wedge = wedge_};
    TakeAsGround(bin, last.z_m, last.trend);
    behind_body = false;
  }
}

void GroundFollower::TakeAsGround(ProfileBin& bin, float foothold_m, float trend) {
  bin.is_ground = true;
  bin.ground_m = bin.lowest_m;
  bin.ground_distance_m = 0;
  trail_[bin.bin / kBinsPerFoothold + 1] = {
      .range_m = bin.range_m, .z_m = foothold_m, .slope = trend, .trend = trend, .wedge = wedge_};
}

// What lies beyond tells a kerb, behind which the ground stays up, from a low obstacle, behind which it does
// not.
void GroundFollower::WalkBack(std::span<ProfileBin> profile) {
  const ProfileBin* beyond = nullptr;
  for (ProfileBin& bin : std::views::reverse(profile)) {
    if (beyond != nullptr && !bin.is_ground) {
      const float distance_m = beyond->range_m - bin.range_m;
      const float expected_m = beyond->ground_m - floor_slope_ * distance_m;
      const bool level_with_beyond = std::abs(bin.lowest_m - expected_m) <
                                     kRoughnessM + kPavementBend * std::min(distance_m, kSlopeReachM);
      if (!bin.upright && level_with_beyond && bin.lowest_m - bin.ground_m < kHighestKerbM) {
        TakeAsGround(bin, bin.lowest_m, floor_slope_);
      } else if (distance_m < bin.ground_distance_m && expected_m < bin.ground_m) {
        bin.ground_m = expected_m;
        bin.ground_distance_m = distance_m;
      }
    }
    if (bin.is_ground) beyond = &bin;
  }
}

void GroundFollower::Follow(WedgeNumber number, const Wedge& wedge, const Floor& floor,
                            std::span<ProfileBin> profile) {
  wedge_ = number;
  floor_slope_ = floor.gradient.dot(wedge.along);
  WalkOutwards(
      profile,
      {.z_m = -floor.sensor_height_m, .slope = floor_slope_, .trend = floor_slope_, .wedge = number});
  WalkBack(profile);
}

}  // namespace lookout
