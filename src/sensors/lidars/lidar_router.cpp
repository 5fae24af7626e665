#include "sensors/lidars/lidar_router.hpp"

#include "sensors/lidars/makers.hpp"

namespace lookout {

LidarRouter::LidarRouter(std::span<const LidarRoute> routes) {
  for (const LidarRoute& route : routes) lidars_.push_back({.route = route, .may_follow = !route.sender});
}

bool LidarRouter::Lidar::Takes(std::uint32_t sender, std::span<const std::byte> payload, Instant arrival) {
  const ClassifiedPacket packet = ClassifyPacket(payload);
  const bool is_data = packet.kind == PacketTraits::Kind::kRays;
  const bool is_alike =
      !route.sender || (is_data && packet.maker == maker && packet.model_mark == model_mark);
  const bool is_own = route.sender == sender;
  if (!is_own && !(may_follow && is_alike && arrival >= taken_until)) {
    heard_a_rival |= is_data;
    return false;
  }
  if (is_data) {
    if (is_own && heard_a_rival) may_follow = false;
    heard_a_rival = false;
    route.sender = sender;
    maker = packet.maker;
    model_mark = packet.model_mark;
    taken_until = arrival + kPatience;
  }
  return true;
}

std::optional<std::size_t> LidarRouter::Route(std::size_t port, std::uint32_t sender,
                                              std::span<const std::byte> payload, Instant arrival) {
  for (std::size_t i = 0; i < lidars_.size(); ++i) {
    if (lidars_[i].route.port == port && lidars_[i].Takes(sender, payload, arrival)) return i;
  }
  if (IsSidePacket(payload)) {
    for (std::size_t i = 0; i < lidars_.size(); ++i) {
      if (lidars_[i].route.sender == sender) return i;
    }
    // A lone lidar that has sent no data yet is known by nothing else.
    if (lidars_.size() == 1 && !lidars_.front().route.sender) return 0;
  }
  for (Lidar& lidar : lidars_) {
    if (lidar.route.port == port) lidar.strangers = {lidar.strangers.packets + 1, sender};
  }
  return std::nullopt;
}

}  // namespace lookout
