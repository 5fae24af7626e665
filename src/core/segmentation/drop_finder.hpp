#pragma once

#include <Eigen/Core>
#include <boost/container/static_vector.hpp>
#include <span>

#include "core/segmentation/floor_finder.hpp"
#include "core/segmentation/range_profile.hpp"

namespace lookout {

// Where the ground falls away along one wedge, in the levelled frame. The edge lies between the two ranges.
struct Drop {
  Instant time;
  Eigen::Vector2f along = Eigen::Vector2f::UnitX();
  float last_ground_m = 0;  // Zero if none was seen: the edge is somewhere in the blind cone.
  float void_m = 0;         // Here a beam came down to the ground's level and met nothing.
};

// Finds stairs, dock edges and pits, by returns from below the ground. Where nothing comes back at all, it
// finds nothing: a black or wet floor looks the same.
class DropFinder {
 public:
  static constexpr float kLeastFallM = 0.14F;  // A low stair.

  // The profile's ground is known. Wedges come in their order.
  void Follow(const Wedge& wedge, const Floor& floor, std::span<const ProfileBin> profile, Instant time);

  // Those found since the last call, valid until the next `Follow`.
  std::span<const Drop> Take();

 private:
  boost::container::static_vector<Drop, kWedgeCount> run_;  // In adjoining wedges, and too narrow so far.
  bool run_is_wide_ = false;
  boost::container::static_vector<Drop, 2 * kWedgeCount> found_;
  bool is_taken_ = false;
};

}  // namespace lookout
