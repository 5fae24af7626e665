#include "lookout/client/connection.hpp"

#include <array>
#include <utility>

#include "core/base/input_error.hpp"

namespace lookout {

Destination::Destination(std::string where, const std::optional<ClientKeys>& keys)
    : endpoint(std::move(where)) {
  if (!keys) return;
  own = ReadSecretKey(keys->secret);
  daemon_key = ReadPublicKey(keys->daemon);
}

Connection::Connection(zmq::context_t& context, zmq::socket_type type, const Destination& destination,
                       Keeps keeps)
    : socket_(context, type),
      events_(context, socket_, ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED) {
  constexpr std::int64_t kMaxMessageBytes = 16 << 20;
  constexpr int kMaxQueuedMessages = 16;
  constexpr int kHeartbeatMs = 1000;
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::maxmsgsize, kMaxMessageBytes);
  socket_.set(zmq::sockopt::rcvhwm, kMaxQueuedMessages);
  socket_.set(zmq::sockopt::sndhwm, kMaxQueuedMessages);
  socket_.set(zmq::sockopt::conflate, keeps == Keeps::kNewest);
  // A sender has no silence to tell a frozen link by.
  if (type == zmq::socket_type::pub) socket_.set(zmq::sockopt::heartbeat_ivl, kHeartbeatMs);
  socket_.set(zmq::sockopt::ipv6, destination.endpoint.starts_with("tcp://["));
  if (!destination.daemon_key.empty()) {
    socket_.set(zmq::sockopt::curve_serverkey, destination.daemon_key);
    socket_.set(zmq::sockopt::curve_publickey, destination.own.public_key);
    socket_.set(zmq::sockopt::curve_secretkey, destination.own.secret_key);
  }
  try {
    socket_.connect(destination.endpoint);
  } catch (const zmq::error_t& error) {
    throw InputError("cannot connect to '" + destination.endpoint + "': " + error.what() +
                     "; expected tcp://HOST:PORT or ipc://PATH");
  }
}

Connection::State Connection::Check() {
  while (const auto event = events_.Take()) {
    const bool has_joined = event->kind == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
    if (state_ == State::kJoining) {
      state_ = has_joined ? State::kUp : State::kRefused;
    } else if (state_ == State::kUp) {
      state_ = State::kLost;
    }
  }
  if (state_ == State::kJoining && Age() > kJoinPatience) state_ = State::kUnanswered;
  return state_;
}

void Connection::Wait() {
  std::array items{events_.PollItem(), zmq::pollitem_t{socket_.handle(), 0, ZMQ_POLLIN, 0}};
  zmq::poll(items, kRetryPause);
}

std::chrono::steady_clock::duration Connection::Age() const {
  return std::chrono::steady_clock::now() - opened_;
}

}  // namespace lookout
