#pragma once

#include <Eigen/Core>

namespace lookout {

// The directions in which the returns of one voxel are confined: one for a plane or a hedge, two level ones
// for a post or a bush, and none for a jumble.
struct Surfel {
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();
  float variance_m2 = 0;         // Of the returns along the normal. 0 if there is none.
  float second_variance_m2 = 0;  // Across it, on the level. Likewise.
};

// Of the returns in one voxel.
struct Moments {
  float size_m = 0;
  Eigen::Vector3f mean_m;     // From its centre.
  Eigen::Matrix3f spread_m2;  // Their covariance.
  Eigen::Vector3f sight_m;    // From their sensors to them, on average.
  float count = 0;
};

Surfel FloorSurfel(const Moments& moments);

// Of anything but the floor.
Surfel SolidSurfel(const Moments& moments);

}  // namespace lookout
