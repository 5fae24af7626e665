#pragma once

#include <optional>

#include "core/base/time.hpp"
#include "core/segmentation/floor_finder.hpp"

namespace lookout {

// Notices a floor that disagrees with the configured mount for longer than a bump or the foot of a ramp
// lasts.
class MountCheck {
 public:
  // `height_m` is 0 if it is not known.
  explicit MountCheck(float height_m) : height_m_(height_m) {}

  // Returns whether the mount is wrong. `tilt` has levelled the floor's returns.
  bool Update(const FloorFinder& floor_finder, const Eigen::Matrix3f& tilt, double driven_m, Instant now);

 private:
  [[nodiscard]] bool Disagrees(const FloorFinder& floor_finder, const Eigen::Matrix3f& tilt) const;

  float height_m_;
  double agreed_at_m_ = 0;  // Of driving.
  std::optional<Instant> disagrees_since_;
};

}  // namespace lookout
