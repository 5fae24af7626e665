#pragma once

#include <array>
#include <span>

#include "core/geometry/wedge.hpp"
#include "core/segmentation/profile_kernels.hpp"

namespace lookout {

// One bin of a wedge that holds returns.
struct ProfileBin {
  int bin = 0;
  float range_m = 0;
  float lowest_m = 0;
  float ground_thickness_m = 0;  // What rough ground and the lasers' disagreement may fill of it.
  bool upright = false;          // More returns stand right above the lowest, as on a leg, a wheel or a wall.

  // Filled in by GroundFollower.
  bool is_ground = false;
  bool may_be_ground = false;  // It is taken for an obstacle unless its ring turns out to run on and on.
  bool faint = false;          // BumpFinder has taken it out of the ground.
  float surprise_m = 0;        // Above what the ground nearer in its wedge led one to expect.
  float ground_m = 0;
  float ground_distance_m = 0;  // To the nearest place where the ground was seen.
};

// A wedge seen from the side: its lowest return at each range.
class RangeProfile {
 public:
  RangeProfile(float beam_spacing_rad, std::size_t wedge_capacity);

  // `ground_thickness_m` holds near the sensor.
  void Measure(const Wedge& wedge, float ground_thickness_m);

  // Outwards.
  [[nodiscard]] std::span<ProfileBin> bins() { return {bins_.data(), bin_count_}; }
  [[nodiscard]] std::span<const ProfileBin> bins() const { return {bins_.data(), bin_count_}; }

  // Whether the returns show that the sensor can see this way: some from below its level, from more than one
  // laser, and not from a cover on it.
  [[nodiscard]] bool ShowsSight() const;

  [[nodiscard]] const BinnedReturns& returns() const { return returns_; }

 private:
  float beam_spacing_rad_;
  BinnedReturns returns_;
  HeightByBin lowest_m_{};
  ReturnBits standing_;
  std::array<ProfileBin, kBinCount> bins_{};
  std::size_t bin_count_ = 0;
};

}  // namespace lookout
