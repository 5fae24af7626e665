#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

// A finer pattern is described by no more rows than this.
constexpr std::size_t kMaxBeamRows = 128;

// How a lidar samples the world: all that the later stages need to know of it.
struct BeamLayout {
  using Rows = boost::container::static_vector<float, kMaxBeamRows>;

  // Rising, and at least two. They are its rings if it has any, and else as far apart as its rays of one turn
  // are.
  Rows elevations_rad;
  Rows origin_heights_m{};       // By ring: where its rays cross the sensor's z axis. Empty if all do at 0.
  float azimuth_spread_rad = 0;  // The most that any laser points ahead of or behind the head.
  float full_intensity = 255;    // The intensity that stands for 1.
  bool spins = true;             // Its rays go round once a turn, clockwise, in order.

  [[nodiscard]] float OriginHeight(std::size_t ring) const {
    return ring < origin_heights_m.size() ? origin_heights_m[ring] : 0;
  }
};

// The layout of the lidar that took `cloud`, from the points alone. Where rings cannot be told apart, as
// in a cloud that was levelled or corrected for motion, the elevations still have the spacing of the beams.
BeamLayout EstimateBeamLayout(std::span<const Point> cloud);

// The ring whose elevation is nearest to that of `point`, which is in the sensor's frame.
std::uint8_t NearestRing(const BeamLayout& beams, const Point& point);

}  // namespace lookout
