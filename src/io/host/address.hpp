#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lookout {

struct HostAndPort {
  std::string host;
  std::uint16_t port = 0;
};

// Nothing unless it is HOST:PORT.
std::optional<HostAndPort> SplitHostAndPort(std::string_view text);

// From the host's byte order.
std::string Ipv4Text(std::uint32_t address);

}  // namespace lookout
