#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/receiver.hpp"
#include "io/recordings/capture/udp_sender.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "support/loopback_sender.hpp"

namespace lookout {

inline const std::vector<LidarInlet> kOneFreePort{{.listen = {"127.0.0.1", 0}}};

inline std::string DestinationOf(const BoundPort& port) {
  return port.address.host + ":" + std::to_string(port.address.port);
}

// Sends a VLP-16's packets for as long as it exists. In a yard with a box 4 m ahead, somebody crosses, again
// and again. The rays are cast beforehand, so that it keeps its pace under the sanitizers.
class LiveSensor {
 public:
  explicit LiveSensor(const std::string& destination, const std::string& from = "127.0.0.1")
      : LiveSensor({Box(), {.shape = Shape::kPerson, .motion = {.y_m = 3, .vx_mps = -2}}}, destination,
                   from) {}

  // Without the walker, who vanishes at each repeat, and so may be lying anywhere in the blind cone.
  static LiveSensor InAStillYard(const std::string& destination) {
    return {{Box()}, destination, "127.0.0.1"};
  }

 private:
  static SceneObject Box() { return {.motion = {.x_m = 4}}; }

  LiveSensor(std::vector<SceneObject> objects, const std::string& destination, const std::string& from)
      : sender_(destination, from) {
    constexpr int kPacketsPerTurn = 75;
    constexpr int kTurns = 8;
    SimulatedLidar lidar(Scene{.objects = std::move(objects),
                               .sensor = {.turn_rate_hz = 1e6 / (kPacketsPerTurn * period_us_)}});
    for (int i = 0; i < kTurns * kPacketsPerTurn; ++i) packets_.push_back(lidar.NextPacket().bytes);
    thread_ = std::jthread([this](const std::stop_token& stop) { Play(stop); });
  }

  void Play(const std::stop_token& stop) {
    const Instant start = Now();
    for (std::size_t i = 0; !stop.stop_requested(); ++i) {
      auto& packet = packets_[i % packets_.size()];
      const auto stamp_us = static_cast<std::uint32_t>(i * period_us_);
      std::memcpy(&packet[kStampOffset], &stamp_us, sizeof stamp_us);
      std::this_thread::sleep_until(start + std::chrono::microseconds(stamp_us));
      sender_.Send(packet);
    }
  }

  double period_us_ = FindLidarModel("vlp-16")->PacketPeriodUs();
  LoopbackSender sender_;
  std::vector<std::vector<std::byte>> packets_;
  std::jthread thread_;
};

}  // namespace lookout
