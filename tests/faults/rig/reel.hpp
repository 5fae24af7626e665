#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <random>
#include <vector>

#include "core/base/time.hpp"
#include "core/geometry/directions.hpp"
#include "sensors/velodyne/packet_format.hpp"

namespace lookout {

// The configuration that goes with every reel. Only the zone "ahead" is ever entered.
constexpr const char* kReelConfig = R"(
lidars:
  - listen: 127.0.0.1:0
    mount: {z_m: 1}
publish:
  endpoint: tcp://127.0.0.1:0
vehicle:
  starts_clear: true
zones:
  - name: ahead
    polygon_m: [[2.5, -1], [5.5, -1], [5.5, 1], [2.5, 1]]
  - name: behind
    polygon_m: [[-7, -0.5], [-5.5, -0.5], [-5.5, 0.5], [-7, 0.5]]
)";

// What a packet shows.
struct PacketTruth {
  Directions directions;
  Eigen::Vector2f person_m = Eigen::Vector2f::Zero();  // In the vehicle frame, whether it is hit or not.
  int person_returns = 0;
};

struct ReelPacket {
  RawPacket raw;
  PacketTruth truth;
};

// A VLP-16's packets, cast once and played in a seamless loop.
class Reel {
 public:
  static constexpr int kPacketsPerTurn = 75;
  static constexpr Duration kPacketPeriod{1'327'104};
  static constexpr double kStreetSpeedMps = 1.5;

  // The vehicle stands, and the person is somewhere else every moment. An old view thus never shows them.
  static Reel Yard();

  // The vehicle drives down an endless street among walkers, with the person walking ahead of it.
  static Reel Street();

  // The packet with this number, if it is sent at `now`.
  [[nodiscard]] const ReelPacket& At(std::uint64_t number, Instant now) const;

 private:
  std::vector<std::vector<ReelPacket>> takes_;  // One for each place of the person.
};

// A sensor's count of packets and its clock.
class ReelPlayer {
 public:
  explicit ReelPlayer(const Reel& reel) : reel_(reel) {}

  ReelPacket Next(Instant now);

  // Its clock starts anew, and its head from another azimuth.
  void Reboot();

 private:
  const Reel& reel_;
  std::uint64_t number_ = 0;
  std::minstd_rand dice_{1};
  Duration clock_ = std::chrono::seconds(3599);  // Every run meets the top of the hour.
};

}  // namespace lookout
