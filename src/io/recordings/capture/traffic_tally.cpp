#include "io/recordings/capture/traffic_tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/host/address.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {

void TrafficTally::Add(const std::optional<UdpFrame>& frame) {
  constexpr std::size_t kMaxKinds = 8;
  if (!frame) {
    ++other_frames_;
    return;
  }
  const ClassifiedPacket packet = ClassifyPacket(frame->payload);
  const Kind kind{frame->source_address, frame->port, frame->sent_bytes,
                  frame->payload.size() < frame->sent_bytes,
                  packet.kind == PacketTraits::Kind::kSide ? packet.maker->name : ""};
  ++(datagrams_.size() < kMaxKinds || datagrams_.contains(kind) ? datagrams_[kind] : other_datagrams_);
}

bool TrafficTally::HasSidePackets() const {
  return std::ranges::any_of(datagrams_,
                             [](const auto& each) { return !each.first.side_packets_of.empty(); });
}

std::string TrafficTally::Describe() const {
  std::vector<std::string> parts;
  for (const auto& [kind, count] : datagrams_) {
    std::string remark;
    if (!kind.side_packets_of.empty())
      remark = fmt::format(" ({} position or IMU packets)", kind.side_packets_of);
    if (kind.cut_short) remark = " (cut short when captured: use tcpdump -s 0)";
    parts.push_back(fmt::format("{} x UDP of {} bytes to port {} from {}{}", count, kind.sent_bytes,
                                kind.port, Ipv4Text(kind.sender), remark));
  }
  if (other_datagrams_ > 0) parts.push_back(fmt::format("{} x other UDP", other_datagrams_));
  if (other_frames_ > 0) parts.push_back(fmt::format("{} x not UDP over IPv4", other_frames_));
  return parts.empty() ? "no packets at all" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace lookout
