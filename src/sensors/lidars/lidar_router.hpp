#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/time.hpp"
#include "core/perception/health.hpp"
#include "sensors/common/maker.hpp"

namespace lookout {

// What tells one lidar's datagrams from the others'.
struct LidarRoute {
  std::size_t port = 0;                   // Its data port's number, or anything else that stands for it.
  std::optional<std::uint32_t> sender{};  // IPv4, in the host's byte order.
};

// Decides whose each datagram is, alike for sockets and for captures.
//
// A lidar with no sender takes the first address that sends it a data packet. It follows a new address once
// the old one has been silent for kPatience, unless it is another model or two sensors were ever heard side
// by side: the other one stands elsewhere, and its view must not pass for this one's.
class LidarRouter {
 public:
  static constexpr Duration kPatience = std::chrono::seconds(2);

  // By lidar.
  explicit LidarRouter(std::span<const LidarRoute> routes);

  // Which lidar's it is, if any's. On a port that is no lidar's data port, only position and IMU packets are
  // taken.
  std::optional<std::size_t> Route(std::size_t port, std::uint32_t sender, std::span<const std::byte> payload,
                                   Instant arrival);

  // A stranger counts for every lidar on the port that it sends to.
  [[nodiscard]] const Strangers& strangers(std::size_t lidar) const { return lidars_[lidar].strangers; }

 private:
  struct Lidar {
    bool Takes(std::uint32_t sender, std::span<const std::byte> payload, Instant arrival);

    LidarRoute route;
    const Maker* maker = nullptr;
    std::uint32_t model_mark = 0;
    bool may_follow = false;
    bool heard_a_rival = false;
    Instant taken_until = Instant::min();
    Strangers strangers{};
  };

  std::vector<Lidar> lidars_;
};

}  // namespace lookout
