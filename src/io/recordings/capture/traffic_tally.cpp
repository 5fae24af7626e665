#include "io/recordings/capture/traffic_tally.hpp"

#include "sensors/velodyne/packet_format.hpp"

#include <fmt/format.h>

#include <vector>

#include "io/host/address.hpp"

namespace lookout {

void TrafficTally::Add(const std::optional<UdpFrame>& frame) {
  constexpr std::size_t kMaxKinds = 8;
  if (!frame) {
    ++other_frames_;
    return;
  }
  const Kind kind{frame->source_address, frame->port, frame->sent_bytes,
                  frame->payload.size() < frame->sent_bytes};
  ++(datagrams_.size() < kMaxKinds || datagrams_.contains(kind) ? datagrams_[kind] : other_datagrams_);
}

std::string TrafficTally::Describe() const {
  std::vector<std::string> parts;
  for (const auto& [kind, count] : datagrams_) {
    const char* remark =
        kind.sent_bytes == kPositionPacketBytes ? " (the size of Velodyne position packets)" : "";
    if (kind.cut_short) remark = " (cut short when captured: use tcpdump -s 0)";
    parts.push_back(fmt::format("{} x UDP of {} bytes to port {} from {}{}", count, kind.sent_bytes,
                                kind.port, Ipv4Text(kind.sender), remark));
  }
  if (other_datagrams_ > 0) parts.push_back(fmt::format("{} x other UDP", other_datagrams_));
  if (other_frames_ > 0) parts.push_back(fmt::format("{} x not UDP over IPv4", other_frames_));
  return parts.empty() ? "no packets at all" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace lookout
