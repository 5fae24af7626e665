#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

#include "core/base/time.hpp"

namespace lookout {

// The space that one lidar saw through a moment ago. Casting each ray through voxels would cost more than all
// the rest, so it keeps the depths of an occasional turn by direction, and tests only the places that it is
// asked of.
class EmptySpace {
 public:
  EmptySpace();

  void Clear();

  // Whether it wants the returns of this time. `sensor_m` is where the lidar then is.
  bool Begin(Instant time, Duration turn_period, const Eigen::Vector3d& sensor_m);

  // From the place that was last given to `Begin`.
  void Add(const Eigen::Vector3f& sight_m);

  // Whether the rays on all sides of a place went well beyond it. Those without an echo prove nothing.
  [[nodiscard]] bool WasSeenEmpty(const Eigen::Vector3d& place_m) const;

 private:
  struct View {
    Instant began = Instant::min();
    Eigen::Vector3d origin_m = Eigen::Vector3d::Zero();
    float wander_m = 0;  // How far the lidar got from there.
    std::vector<std::uint16_t> nearest_cm;
  };

  // The oldest is asked, so that what creeps has had time to get in. The newest may be incomplete.
  std::array<View, 3> views_;
  Eigen::Vector3f sensor_from_origin_m_ = Eigen::Vector3f::Zero();
};

}  // namespace lookout
