#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/base/time.hpp"

namespace lookout {

constexpr const char* kLoopbackDestination = "127.0.0.1:2368";

// Sends datagrams at the pace of their own times, as a sensor would. Nobody need be listening.
class UdpSender {
 public:
  // HOST:PORT, over IPv4.
  explicit UdpSender(const std::string& destination);
  ~UdpSender();

  // The first datagram leaves at once. Each later one waits until as long after the first as its `time` is.
  // It goes to the port that is `port_offset` above the destination's.
  void Send(std::span<const std::byte> payload, Instant time, std::size_t port_offset = 0);

 private:
  struct Link;
  std::unique_ptr<Link> link_;
};

}  // namespace lookout
