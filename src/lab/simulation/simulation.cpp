#include "lab/simulation/simulation.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

namespace lookout {
namespace {

constexpr std::uint64_t kMotionSensorStream = std::uint64_t{1} << 58;

}  // namespace

Simulation::Simulation(const Scene& scene) : live_(std::make_shared<LiveScene>(scene)) {
  std::uint64_t stream = kMotionSensorStream;
  const auto next_dice = [&] { return Dice(scene.seed, stream++); };
  if (scene.vehicle.wheels) odometer_.emplace(*scene.vehicle.wheels, next_dice());
  if (scene.vehicle.imu) imu_.emplace(*scene.vehicle.imu, Mount{}, next_dice());
  for (std::size_t index = 0; index < scene.lidar_count(); ++index) {
    Lidar& lidar = lidars_.emplace_back(SimulatedLidar(live_, scene, index));
    if (const auto period = lidar.sensor.head().imu_period()) {
      SceneImu imu = scene.vehicle.imu.value_or(SceneImu{});
      imu.rate_hz = 1 / Seconds(*period);
      lidar.imu.emplace(imu, scene.lidar(index).mount, next_dice());
    }
  }
}

Simulation::Reading Simulation::Next() {
  const auto due = [](const auto& sensor) { return sensor ? sensor->due() : Instant::max(); };
  now_ = std::min(due(odometer_), due(imu_));
  for (Lidar& lidar : lidars_) {
    if (lidar.waiting == nullptr) lidar.waiting = &lidar.sensor.NextPacket();
    now_ = std::min({now_, lidar.waiting->time, due(lidar.imu)});
  }

  if (due(odometer_) == now_) return odometer_->Read(live_->vehicle);
  if (due(imu_) == now_) return imu_->Read(live_->vehicle);
  Lidar& lidar = *std::ranges::find_if(
      lidars_, [&](const Lidar& each) { return each.waiting->time == now_ || due(each.imu) == now_; });
  if (lidar.waiting->time == now_) return std::exchange(lidar.waiting, nullptr);
  imu_packet_.time = now_;
  imu_packet_.lidar = lidar.waiting->lidar;
  lidar.sensor.head().WriteImu(lidar.imu->Read(live_->vehicle), imu_packet_.bytes);
  return &imu_packet_;
}

std::string MetadataName(const std::string& stem, std::size_t lidar) {
  return fmt::format("{}.lidar{}.json", stem, lidar);
}

StoredYaml ConfigurationOf(const Scene& scene, const std::string& stem) {
  StoredYaml stored{.text = "lidars:\n", .files = {}};
  for (std::size_t index = 0; index < scene.lidar_count(); ++index) {
    const Sensor& sensor = scene.lidar(index);
    const Mount& mount = sensor.mount;
    stored.text += fmt::format(
        "  - listen: 127.0.0.1:{}\n"
        "    mount: {{x_m: {:g}, y_m: {:g}, z_m: {:g}, roll_deg: {:g}, pitch_deg: {:g}, yaw_deg: {:g}}}\n",
        kFirstSimulatedPort + index, mount.position_m.x(), mount.position_m.y(), mount.position_m.z(),
        Degrees(mount.roll_rad), Degrees(mount.pitch_rad), Degrees(mount.yaw_rad));
    if (std::string metadata = MakeLidarHead(sensor)->Metadata(); !metadata.empty()) {
      stored.text += fmt::format("    calibration: {:?}\n", MetadataName(stem, index));
      stored.files[fmt::format("lidars.{}.calibration", index)] = std::move(metadata);
    } else {
      stored.text += fmt::format("    model: {}\n", sensor.model);
    }
  }
  return stored;
}

}  // namespace lookout
