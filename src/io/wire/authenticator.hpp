#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <zmq.hpp>

#include "lookout/client/socket_events.hpp"

namespace lookout {

// Decides, on a thread of its own, who may connect to the one socket of a context: no more than so many at
// once, and if there are `peers`, only those public keys. Its end shuts the context down.
class Authenticator {
 public:
  Authenticator(zmq::context_t& context, zmq::socket_t& door, std::set<std::string> peers,
                std::size_t max_connections);
  ~Authenticator();

 private:
  void Run();
  void Count(const SocketEvents::Event& event);
  void Answer();

  zmq::context_t& context_;
  zmq::socket_t& door_;
  const std::set<std::string> peers_;
  const std::size_t max_connections_;
  zmq::socket_t requests_;  // Of ZAP, ZeroMQ's authentication protocol.
  SocketEvents events_;
  std::set<int> connections_;
  std::jthread thread_;
};

// Ends a connection that ZeroMQ has accepted, for which it has no call of its own.
void HangUp(int descriptor);

}  // namespace lookout
