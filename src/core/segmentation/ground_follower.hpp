#pragma once

#include <array>
#include <span>

#include "core/segmentation/floor_finder.hpp"
#include "core/segmentation/range_profile.hpp"

namespace lookout {

// Follows the ground outwards from the floor along each wedge, up ramps and over kerbs. Each bin is judged
// against the nearest place where ground was seen, in its own wedge or in those just before.
class GroundFollower {
 public:
  // Fills in the ground of each bin.
  void Follow(WedgeNumber number, const Wedge& wedge, const Floor& floor, std::span<ProfileBin> profile);

  // The wedges that come next do not adjoin the last.
  void Forget() { trail_ = {}; }

 private:
  // A place where ground was seen.
  struct Foothold {
    float range_m = 0;
    float z_m = 0;
    float slope = 0;  // Over the last metre or two.
    float trend = 0;  // Over a longer way.
    WedgeNumber wedge = -kWedgeCount;
  };

  // What a foothold says about the ground at another place.
  struct Expectation {
    float z_m = 0;
    float distance_m = 0;
  };

  void WalkOutwards(std::span<ProfileBin> profile, Foothold last);
  void WalkBack(std::span<ProfileBin> profile);
  void TakeAsGround(ProfileBin& bin, float foothold_m, float trend);
  static float HeightFrom(const Foothold& from, float range_m);
  [[nodiscard]] Expectation NearestExpectation(const Expectation& own, const ProfileBin& bin) const;

  // The last foothold in each run of this many bins, with a spare at either end.
  static constexpr int kBinsPerFoothold = 4;
  std::array<Foothold, kBinCount / kBinsPerFoothold + 2> trail_{};
  WedgeNumber wedge_ = 0;
  float floor_slope_ = 0;
};

}  // namespace lookout
