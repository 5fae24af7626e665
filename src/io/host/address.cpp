#include "io/host/address.hpp"

#include <arpa/inet.h>

#include <array>
#include <charconv>

namespace lookout {

std::optional<HostAndPort> SplitHostAndPort(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.begin() + colon + 1, text.end(), port);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return HostAndPort{std::string(text.substr(0, colon)), port};
}

std::string Ipv4Text(std::uint32_t address) {
  const in_addr binary{htonl(address)};
  std::array<char, INET_ADDRSTRLEN> text{};
  return inet_ntop(AF_INET, &binary, text.data(), text.size());
}

}  // namespace lookout
