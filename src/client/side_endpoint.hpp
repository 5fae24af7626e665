#pragma once

#include <cstdint>
#include <string>

namespace lookout {

// Of a daemon that publishes its snapshots on `endpoint`: the same address with another port, or the same
// path with a suffix.
inline std::string SideEndpoint(const std::string& endpoint, std::uint32_t port, const char* suffix) {
  if (!endpoint.starts_with("tcp://")) return endpoint + suffix;
  return endpoint.substr(0, endpoint.rfind(':') + 1) + std::to_string(port);
}

inline std::string GridEndpoint(const std::string& endpoint, std::uint32_t port) {
  return SideEndpoint(endpoint, port, ".grid");
}

}  // namespace lookout
