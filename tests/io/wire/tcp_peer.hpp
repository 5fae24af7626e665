#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <string>

#include "io/host/address.hpp"

namespace lookout {

inline sockaddr_in LoopbackAddress(std::uint16_t port) {
  return {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
}

// A plain connection to a loopback endpoint's port, or -1.
inline int ConnectTo(const std::string& endpoint) {
  const sockaddr_in address = LoopbackAddress(SplitHostAndPort(endpoint).value().port);
  const int peer = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(peer, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return peer;
  close(peer);
  return -1;
}

}  // namespace lookout
