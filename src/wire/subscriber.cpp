#include "wire/subscriber.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/input_error.hpp"

namespace lookout {

Subscriber::Subscriber(std::string endpoint) : endpoint_(std::move(endpoint)) {
  // Without heartbeats, a publisher that lost power would be waited for without end.
  constexpr int kHeartbeatMs = 1000;
  constexpr std::int64_t kMaxMessageBytes = 16 << 20;
  socket_.set(zmq::sockopt::heartbeat_ivl, kHeartbeatMs);
  socket_.set(zmq::sockopt::maxmsgsize, kMaxMessageBytes);
  socket_.set(zmq::sockopt::conflate, true);
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::subscribe, "");
  try {
    socket_.connect(endpoint_);
  } catch (const zmq::error_t& error) {
    throw InputError(fmt::format("cannot subscribe to '{}': {}; expected tcp://HOST:PORT or ipc://PATH",
                                 endpoint_, error.what()));
  }
}

std::optional<v1::Snapshot> Subscriber::Receive(std::chrono::milliseconds patience) {
  socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(patience.count()));
  zmq::message_t message;
  if (!socket_.recv(message)) return std::nullopt;
  v1::Snapshot snapshot;
  if (!snapshot.ParseFromArray(message.data(), static_cast<int>(message.size())) || !snapshot.has_health()) {
    throw InputError(fmt::format("what is published on {} is not a lookout.v1.Snapshot", endpoint_));
  }
  return snapshot;
}

}  // namespace lookout
