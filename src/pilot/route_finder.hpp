#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <set>
#include <vector>

#include "pilot/outlook.hpp"

namespace lookout {

// Remembers what stands still around the vehicle, and finds the way round it. The policy knows only people.
class RouteFinder {
 public:
  explicit RouteFinder(float radius_m) : radius_m_(radius_m) {}

  void Add(const Outlook& outlook);

  // The farthest place on the way to `goal_m` that can be reached in a straight line, from the vehicle. What
  // was never seen counts as free. Nothing if there is no way within 12 m around.
  [[nodiscard]] std::optional<Eigen::Vector2f> NextPlace(const Eigen::Vector2d& position_m,
                                                         const Eigen::Vector2d& goal_m) const;

 private:
  float radius_m_;
  std::set<std::array<std::int64_t, 2>> fixtures_;  // Cells of the odometry frame.
};

}  // namespace lookout
