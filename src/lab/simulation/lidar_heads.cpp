#include <algorithm>

#include "lab/simulation/lidar_head.hpp"
#include "lab/simulation/livox_head.hpp"
#include "lab/simulation/ouster_head.hpp"
#include "lab/simulation/velodyne_head.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

std::vector<std::string_view> SimulatedModelNames() {
  std::vector<std::string_view> names = LidarModelNames();
  for (const auto& more : {SimulatedOusterNames(), SimulatedLivoxNames()})
    names.insert(names.end(), more.begin(), more.end());
  return names;
}

std::unique_ptr<LidarHead> MakeLidarHead(const Sensor& sensor) {
  if (std::ranges::count(SimulatedOusterNames(), sensor.model) > 0) return MakeOusterHead(sensor);
  if (std::ranges::count(SimulatedLivoxNames(), sensor.model) > 0) return MakeLivoxHead(sensor);
  return MakeVelodyneHead(sensor);
}

}  // namespace lookout
