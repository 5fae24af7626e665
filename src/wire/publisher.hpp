#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <zmq.hpp>

namespace lookout {

// A ZeroMQ PUB socket, for one thread at a time.
class Publisher {
 public:
  // Throws InputError if the endpoint is in use or cannot be bound.
  explicit Publisher(const std::string& endpoint);

  // Never waits: a subscriber that is behind misses the message.
  void Send(std::span<const std::byte> message);

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }

 private:
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::pub};
  std::string endpoint_;
};

}  // namespace lookout
