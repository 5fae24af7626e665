#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <zmq.hpp>

#include "lookout/client/keys.hpp"
#include "lookout/client/socket_events.hpp"

namespace lookout {

// Where a daemon is, and how to be let in.
struct Destination {
  // Throws InputError.
  Destination(std::string where, const std::optional<ClientKeys>& keys);

  std::string endpoint;
  KeyPair own;
  std::string daemon_key;  // Empty for no keys.
};

// One attempt to reach a daemon. ZeroMQ never tries again after a refusal, and waits for minutes on a link
// that has frozen, so one that has failed is replaced. That also discards whatever was queued on it.
class Connection {
 public:
  enum class State : std::uint8_t { kJoining, kUp, kUnanswered, kRefused, kLost };

  static constexpr std::chrono::milliseconds kJoinPatience{2000};
  static constexpr std::chrono::milliseconds kRetryPause{100};

  enum class Keeps : std::uint8_t { kQueue, kNewest };

  // Throws InputError if the endpoint is not one.
  Connection(zmq::context_t& context, zmq::socket_type type, const Destination& destination,
             Keeps keeps = Keeps::kQueue);

  // Never waits.
  State Check();

  // Until there is a message or a change of state, for a short while at most.
  void Wait();

  [[nodiscard]] zmq::socket_t& socket() { return socket_; }
  [[nodiscard]] std::chrono::steady_clock::duration Age() const;

 private:
  zmq::socket_t socket_;
  SocketEvents events_;
  State state_ = State::kJoining;
  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
};

}  // namespace lookout
