#include "io/wire/inlet.hpp"

#include <cerrno>

namespace lookout {
namespace {

constexpr std::size_t kMostSenders = 32;
constexpr std::int64_t kMostQueuedBytes = 1 << 20;

}  // namespace

Inlet::Inlet(const std::string& endpoint, const KeyOptions& keys, std::string_view purpose,
             std::int64_t max_message_bytes)
    : socket_(zmq::socket_type::sub, endpoint, keys, purpose,
              {.connections = kMostSenders,
               .inbound_message_bytes = max_message_bytes,
               .queued_messages = static_cast<int>(kMostQueuedBytes / max_message_bytes)}) {
  socket_->set(zmq::sockopt::subscribe, "");
}

bool Inlet::ReceiveBytes(std::chrono::milliseconds patience, zmq::message_t& bytes) {
  socket_->set(zmq::sockopt::rcvtimeo, static_cast<int>(patience.count()));
  try {
    return socket_->recv(bytes).has_value();
  } catch (const zmq::error_t& error) {
    if (error.num() == EINTR) return false;  // As when the process is stopped and continued.
    throw;
  }
}

}  // namespace lookout
