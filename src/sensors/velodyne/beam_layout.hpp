#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/geometry/point.hpp"

namespace lookout {

constexpr std::size_t kMaxRings = 128;

// How a spinning lidar samples the world: all that the later stages need to know of it.
struct BeamLayout {
  boost::container::static_vector<float, kMaxRings> elevations_rad;  // By ring: rising, and at least two.
  float azimuth_spread_rad = 0;  // The most that any laser points ahead of or behind its block's azimuth.
  float full_intensity = 255;    // The intensity that stands for 1.
};

// The layout of the lidar that took `cloud`, from the points alone. Where rings cannot be told apart, as
// in a cloud that was levelled or corrected for motion, the elevations still have the spacing of the beams.
BeamLayout EstimateBeamLayout(std::span<const Point> cloud);

// The ring whose elevation is nearest to that of `point`, which is in the sensor's frame.
std::uint8_t NearestRing(const BeamLayout& beams, const Point& point);

}  // namespace lookout
