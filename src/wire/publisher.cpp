#include "wire/publisher.hpp"

#include "wire/bind.hpp"

namespace lookout {
namespace {

// Held for a subscriber that has stopped reading, beyond what the kernel holds.
constexpr int kMaxQueuedMessages = 8;

// Subscribers send nothing but their subscription.
constexpr std::int64_t kMaxInboundBytes = 1024;

}  // namespace

Publisher::Publisher(const std::string& endpoint) {
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::sndhwm, kMaxQueuedMessages);
  socket_.set(zmq::sockopt::maxmsgsize, kMaxInboundBytes);
  endpoint_ = Bind(socket_, endpoint, "publish");
}

void Publisher::Send(std::span<const std::byte> message) {
  socket_.send(zmq::const_buffer(message.data(), message.size()), zmq::send_flags::dontwait);
}

}  // namespace lookout
