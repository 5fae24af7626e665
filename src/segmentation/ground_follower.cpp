#include "segmentation/ground_follower.hpp"

#include <cmath>
#include <ranges>

namespace lookout {
namespace {

constexpr float kRoughnessM = 0.05F;
constexpr float kBend = 0.17F;
constexpr float kBendReachM = 1.5F;
constexpr float kFarBend = 0.04F;
constexpr float kSteepestGround = 0.35F;
constexpr float kSlopeReachM = 3;
constexpr float kHeightMemoryM = 0.3F;
constexpr float kSlopeMemoryM = 2;
constexpr float kHighestStepM = 0.35F;
constexpr float kBumpM = 0.08F;
constexpr float kDown = 2;
constexpr float kBackR = 0.04F;
constexpr float kBackS = 0.04F;
constexpr float kUprightOk = 0.03F;

// How far above what was expected the ground may lie, `distance_m` from where it was last seen.
float AllowedRise(float distance_m) {
  return kRoughnessM + kFarBend * distance_m + (kBend - kFarBend) * std::min(distance_m, kBendReachM);
}

}  // namespace

GroundFollower::Expectation GroundFollower::Expect(const Foothold& from, float range_m) const {
  const float outward_m = range_m - from.range_m;
  const float sideways_m = static_cast<float>(wedge_ - from.wedge) * kWedgeRad * range_m;
  // A local slope is trusted for some metres; beyond them the ground is taken to lie like the floor.
  const float rise_m =
      floor_slope_ * outward_m + (from.slope - floor_slope_) * std::min(outward_m, kSlopeReachM);
  return {.z_m = from.z_m + rise_m, .distance_m = std::abs(outward_m) + sideways_m};
}

GroundFollower::Expectation GroundFollower::NearestExpectation(const Expectation& own,
                                                               const ProfileBin& bin) const {
  Expectation nearest = own;
  for (const Foothold& foothold : std::span(trail_).subspan(bin.bin / kBinsPerFoothold, 3)) {
    const Expectation other = Expect(foothold, bin.range_m);
    if (other.distance_m < nearest.distance_m) nearest = other;
  }
  return nearest;
}

void GroundFollower::WalkOutwards(std::span<ProfileBin> profile, const Foothold& start) const {
  Foothold last = start;
  for (ProfileBin& bin : profile) {
    const Expectation own = Expect(last, bin.range_m);
    const float surprise_m = bin.lowest_m - own.z_m;
    const bool plain = std::abs(surprise_m) < kUprightOk;
    const Expectation nearest = plain ? own : NearestExpectation(own, bin);
    const float rise_m = bin.lowest_m - nearest.z_m;
    const float allowed_m = AllowedRise(nearest.distance_m);
    // The lowest return on something upright may be well above its foot.
    bin.is_ground = rise_m < (bin.upright ? kUprightOk : allowed_m) && rise_m > -kDown * allowed_m;
    bin.ground_m = bin.is_ground ? bin.lowest_m : nearest.z_m;
    bin.ground_distance_m = bin.is_ground ? 0 : nearest.distance_m;
    if (!bin.is_ground) continue;

    // Height and slope follow with a lag, so that many small rises do not lead up a steep face.
    const float step_m = own.distance_m;
    const float slope = last.slope + surprise_m * step_m / (step_m * step_m + kSlopeMemoryM * kSlopeMemoryM);
    last = {.range_m = bin.range_m,
            .z_m = own.z_m + surprise_m * step_m / (step_m + kHeightMemoryM),
            .slope = std::clamp(slope, -kSteepestGround, kSteepestGround),
            .wedge = wedge_};
  }
}

// What lies beyond tells a kerb, behind which the ground stays up, from a low obstacle, behind which it does
// not.
void GroundFollower::WalkBack(std::span<ProfileBin> profile) const {
  const ProfileBin* beyond = nullptr;
  for (ProfileBin& bin : std::views::reverse(profile)) {
    if (beyond != nullptr && !bin.is_ground) {
      const float distance_m = beyond->range_m - bin.range_m;
      const float expected_m = beyond->ground_m - floor_slope_ * distance_m;
      const bool level_with_beyond =
          std::abs(bin.lowest_m - expected_m) < kBackR + kBackS * std::min(distance_m, kSlopeReachM);
      if (!bin.upright && level_with_beyond && bin.lowest_m - bin.ground_m < kHighestStepM) {
        bin.is_ground = true;
        bin.ground_m = bin.lowest_m;
        bin.ground_distance_m = 0;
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
  Foothold last{.z_m = -floor.sensor_height_m, .slope = floor_slope_, .wedge = number};
  WalkOutwards(profile, last);
  WalkBack(profile);
  for (const ProfileBin& bin : profile) {
    if (!bin.is_ground) continue;
    trail_[bin.bin / kBinsPerFoothold + 1] = {
        .range_m = bin.range_m, .z_m = bin.ground_m, .slope = floor_slope_, .wedge = number};
  }
}

}  // namespace lookout
