#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "io/text/yaml_document.hpp"
#include "lab/simulation/motion_sensors.hpp"
#include "lab/simulation/simulated_lidar.hpp"

namespace lookout {

// All the sensors of a scene's vehicle but its camera.
class Simulation {
 public:
  // A packet is valid until the next call. One with no hits is of a lidar's IMU.
  using Reading = std::variant<const SimulatedPacket*, OdometrySample, ImuSample>;

  // Throws InputError if a lidar cannot be simulated.
  explicit Simulation(const Scene& scene);

  // In the order of arrival.
  Reading Next();

  // When the last reading arrived.
  [[nodiscard]] Instant now() const { return now_; }

  LiveScene& live() { return *live_; }

 private:
  struct Lidar {
    SimulatedLidar sensor;
    const SimulatedPacket* waiting = nullptr;
    std::optional<SimulatedImu> imu{};
  };

  std::shared_ptr<LiveScene> live_;
  std::vector<Lidar> lidars_;
  std::optional<SimulatedOdometer> odometer_;
  std::optional<SimulatedImu> imu_;
  SimulatedPacket imu_packet_;
  Instant now_;
};

// Lidar i of a simulation sends to this port plus i.
constexpr std::uint16_t kFirstSimulatedPort = 2368;

std::string MetadataName(const std::string& stem, std::size_t lidar);

// The configuration of a scene's lidars. Those that have metadata name it by `MetadataName`.
StoredYaml ConfigurationOf(const Scene& scene, const std::string& stem = "simulated");

}  // namespace lookout
