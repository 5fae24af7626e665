#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <zmq.hpp>

#include "io/config/key_options.hpp"

namespace lookout {

class Authenticator;

// Whether only this computer can reach it. Names do not count, since they can stand for any address.
bool IsLocalEndpoint(const std::string& endpoint);

// Every endpoint that the daemon opens is one of these. A local one is open to whoever can reach it; any
// other is encrypted, and admits only `keys.peers`.
class BoundSocket {
 public:
  struct Limits {
    std::size_t connections;
    std::int64_t inbound_message_bytes;  // ZeroMQ hangs up on a peer that announces more.
    int queued_messages;                 // For each peer, each way.
  };

  // Throws InputError, saying "cannot `purpose` on ...", if it is in use, cannot be bound, or lacks keys.
  BoundSocket(zmq::socket_type type, const std::string& endpoint, const KeyOptions& keys,
              std::string_view purpose, const Limits& limits);
  ~BoundSocket();

  zmq::socket_t* operator->() { return &socket_; }

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }

 private:
  zmq::context_t context_;
  zmq::socket_t socket_;
  std::unique_ptr<Authenticator> authenticator_;
  std::string endpoint_;
};

}  // namespace lookout
