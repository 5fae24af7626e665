#pragma once

#include "lab/simulation/lidar_head.hpp"

namespace lookout {

std::vector<std::string_view> SimulatedOusterNames();

// The sensor's model is one of those. Throws InputError unless it turns at 10 or 20 Hz.
std::unique_ptr<LidarHead> MakeOusterHead(const Sensor& sensor);

}  // namespace lookout
