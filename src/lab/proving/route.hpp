#pragma once

#include <cmath>
#include <numbers>

#include "core/geometry/pose.hpp"

namespace lookout {

// A loop of two straight lanes along x, from 0 to `lane_m` at y = -`radius_m` and +`radius_m`, joined by half
// circles. Distances count along it from the start of the first lane, and go on from lap to lap.
struct Route {
  double lane_m = 40;
  double radius_m = 3;
  double sense = 1;  // 1 if it runs counter-clockwise, -1 if clockwise.

  [[nodiscard]] double half_lap_m() const { return lane_m + std::numbers::pi * radius_m; }

  // From the start of the last lane that began before it. Past `lane_m` it lies in a bend.
  [[nodiscard]] double IntoLane(double along_m) const {
    return along_m - half_lap_m() * std::floor(along_m / half_lap_m());
  }

  // Of the place that lies `outward_m` beside it, facing the way of the route.
  [[nodiscard]] PlanarPose At(double along_m, double outward_m = 0) const {
    const double into_m = IntoLane(along_m);
    const double bend_rad = std::max(into_m - lane_m, 0.0) / radius_m;
    Eigen::Vector2d place_m(std::min(into_m, lane_m) + (radius_m + outward_m) * std::sin(bend_rad),
                            -(radius_m + outward_m) * std::cos(bend_rad));
    double heading_rad = bend_rad;
    if (std::lround((along_m - into_m) / half_lap_m()) % 2 != 0) {
      place_m = Eigen::Vector2d(lane_m, 0) - place_m;
      heading_rad += std::numbers::pi;
    }
    return {{place_m.x(), sense * place_m.y()}, WrapAngle(sense * heading_rad)};
  }
};

}  // namespace lookout
