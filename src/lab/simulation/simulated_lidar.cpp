#include "lab/simulation/simulated_lidar.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "lab/simulation/velodyne_head.hpp"

namespace lookout {

SimulatedLidar::SimulatedLidar(const Scene& scene)
    : SimulatedLidar(std::make_shared<LiveScene>(scene), scene, 0) {}

SimulatedLidar::SimulatedLidar(std::shared_ptr<LiveScene> live, const Scene& scene, std::size_t index)
    : live_(std::move(live)),
      head_(MakeLidarHead(scene.lidar(index))),
      optics_(std::make_unique<Optics>(*live_, scene, scene.lidar(index), index)) {
  packet_.lidar = index;
}

const SimulatedPacket& SimulatedLidar::NextPacket() {
  packet_.rays.clear();
  head_->Fire(*optics_, packet_);
  return packet_;
}

SimulatedCloud CastTurn(const Scene& scene, const BeamLayout& beams, float azimuth_step_rad, Instant start) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const double start_s = Seconds(start.time_since_epoch());
  const auto columns = static_cast<std::size_t>(std::lround(kFullTurn<float> / azimuth_step_rad));
  std::vector<Eigen::Vector3f> fan(beams.elevations_rad.size());
  std::ranges::transform(beams.elevations_rad, fan.begin(), Elevated);

  const LiveScene live(scene);
  MountedSensor viewpoint(live.vehicle, scene.sensor.mount);
  RayCaster caster(live.world, scene, scene.sensor, start.time_since_epoch().count());
  SimulatedCloud cloud{.points = {}, .hits = {}, .truth = live.vehicle.TruthAt(start_s)};
  cloud.points.reserve(columns * fan.size());
  cloud.hits.reserve(columns * fan.size());
  for (std::size_t column = 0; column < columns; ++column) {
    const double turned = static_cast<double>(column) / columns;
    const Eigen::Matrix3f rotation = HeadRotation(turned * kFullTurn<double>);
    for (const Eigen::Vector3f& ahead : fan) {
      const Ray beam{Eigen::Vector3f::Zero(), rotation * ahead};
      const double time_s = start_s + turned / scene.sensor.turn_rate_hz;
      const Echo echo =
          caster.Cast(viewpoint.InScene(beam, time_s), time_s, ReturnMode::kStrongest).strongest;
      const Eigen::Vector3f point = beam.direction * (echo.is_heard() ? echo.range_m : kNan);
      cloud.points.push_back(
          {point.x(), point.y(), point.z(), IntensityByte(echo) * beams.full_intensity / 255});
      cloud.hits.push_back(echo.hit);
    }
  }
  return cloud;
}

}  // namespace lookout
