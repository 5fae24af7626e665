#pragma once

#include <vector>

namespace lookout {

struct Waypoint {
  double x_m = 0;
  double y_m = 0;
  double wait_s = 0;  // Spent here, turning towards the next.
};

// Where something is at time 0, and how it goes on: at a velocity, or else along a path.
struct Motion {
  double x_m = 0;
  double y_m = 0;
  double heading_rad = 0;  // Of something that stands. What moves faces the way it goes.
  double vx_mps = 0;
  double vy_mps = 0;
  double yaw_rate_radps = 0;  // Turns the heading and the velocity with it.

  // Replaces all of the above. Corners are rounded and stops are gradual.
  std::vector<Waypoint> path{};
  double speed_mps = 1.4;
  bool loop = false;        // Goes on from the last waypoint to the first, instead of staying there.
  double head_start_s = 0;  // How long it has been on the path at time 0.
};

}  // namespace lookout
