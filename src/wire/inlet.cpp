#include "wire/inlet.hpp"

#include <cerrno>

#include "wire/bind.hpp"

namespace lookout {

Inlet::Inlet(const std::string& endpoint, std::string_view purpose, std::int64_t max_message_bytes) {
  constexpr std::int64_t kMostQueuedBytes = 4 << 20;
  socket_.set(zmq::sockopt::maxmsgsize, max_message_bytes);
  socket_.set(zmq::sockopt::rcvhwm, static_cast<int>(kMostQueuedBytes / max_message_bytes));
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::subscribe, "");
  endpoint_ = Bind(socket_, endpoint, purpose);
}

bool Inlet::ReceiveBytes(std::chrono::milliseconds patience, zmq::message_t& bytes) {
  socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(patience.count()));
  try {
    return socket_.recv(bytes).has_value();
  } catch (const zmq::error_t& error) {
    if (error.num() == EINTR) return false;  // As when the process is stopped and continued.
    throw;
  }
}

}  // namespace lookout
