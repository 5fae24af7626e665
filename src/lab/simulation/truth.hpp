#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/base/kind.hpp"
#include "core/geometry/pose.hpp"
#include "core/geometry/shapes.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

// An object as it really is, in the vehicle frame: from the ground under the vehicle, and level however the
// vehicle tilts.
struct TrueObject {
  ObjectId id = 0;
  Kind kind = Kind::kUnknown;
  OrientedBox box;  // A walker's limbs swing out of it.
  float bottom_m = 0;
  float top_m = 0;
  Eigen::Vector2f velocity_mps = Eigen::Vector2f::Zero();  // Over ground, along the vehicle's axes.
};

struct Truth {
  std::vector<TrueObject> objects;  // All that are present, seen or hidden, by rising id.
  EgoState ego;                     // In the scene's frame.
  Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();  // Likewise, with its height and tilt.
};

}  // namespace lookout
