#pragma once

#include "lab/simulation/lidar_head.hpp"

namespace lookout {

std::vector<std::string_view> SimulatedLivoxNames();

// The sensor's model is one of those. It has no turn rate to set, and one echo a ray.
std::unique_ptr<LidarHead> MakeLivoxHead(const Sensor& sensor);

}  // namespace lookout
