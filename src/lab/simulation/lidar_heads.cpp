#include "lab/simulation/lidar_head.hpp"
#include "lab/simulation/velodyne_head.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

std::vector<std::string_view> SimulatedModelNames() { return LidarModelNames(); }

std::unique_ptr<LidarHead> MakeLidarHead(const Sensor& sensor) { return MakeVelodyneHead(sensor); }

}  // namespace lookout
