#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "io/wire/bound_socket.hpp"

namespace lookout {

// An endpoint that ZeroMQ SUB sockets connect to, for one thread at a time.
class Publisher {
 public:
  // Throws as BoundSocket does.
  explicit Publisher(const std::string& endpoint, const KeyOptions& keys = {},
                     std::string_view purpose = "publish");

  // Whether anybody subscribes, so that a costly message need not be made for nobody.
  bool IsHeard();

  // Never waits: a subscriber that is behind misses the message.
  void Send(std::span<const std::byte> message);

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return socket_.endpoint(); }

  // 0 unless it is on TCP.
  [[nodiscard]] std::uint16_t port() const;

 private:
  BoundSocket socket_;
  bool is_heard_ = false;
};

}  // namespace lookout
