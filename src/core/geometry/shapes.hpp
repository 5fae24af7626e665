#pragma once

#include <Eigen/Core>
#include <boost/container/static_vector.hpp>
#include <cstddef>

namespace lookout {

// A rectangle seen from above. Its length lies along the heading.
struct OrientedBox {
  Eigen::Vector2f centre_m = Eigen::Vector2f::Zero();
  float length_m = 0;
  float width_m = 0;
  float heading_rad = 0;
};

constexpr std::size_t kMaxFootprintCorners = 12;

// A convex polygon seen from above, counter-clockwise.
using Footprint = boost::container::static_vector<Eigen::Vector2f, kMaxFootprintCorners>;

}  // namespace lookout
