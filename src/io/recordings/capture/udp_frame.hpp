#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "io/recordings/capture/ip_fragments.hpp"

namespace lookout {

struct UdpFrame {
  std::uint32_t source_address = 0;  // In the host's byte order.
  std::uint16_t port = 0;            // The destination's.
  std::size_t sent_bytes = 0;        // More than the payload has, if the capture kept only its start.
  std::span<const std::byte> payload;
};

// `link_type` is one of libpcap's DLT values.
bool CanParseLinkType(int link_type);

// Nothing unless the frame holds UDP over IPv4, or the fragment that completes it. It borrows from both
// arguments.
std::optional<UdpFrame> ParseUdpFrame(int link_type, std::span<const std::byte> frame, Instant time,
                                      IpReassembler& fragments);

}  // namespace lookout
