#pragma once

#include <span>

#include "pilot/navigation/situation.hpp"

namespace lookout {

// Optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha, 2011): the velocity of at most
// 1 m/s that is nearest to the way to `goal_m`, and does its half to keep `margin_m` from each other for 5 s.
Eigen::Vector2f OrcaVelocity(const Disc& own, const Eigen::Vector2f& goal_m, std::span<const Disc> others,
                             float margin_m = 0);

}  // namespace lookout
