#include "lookout/client/sender.hpp"

#include <cerrno>
#include <utility>

namespace lookout {

Sender::Sender(Destination destination) : destination_(std::move(destination)) { Open(); }

void Sender::Open() {
  connection_ = std::make_unique<Connection>(context_, zmq::socket_type::pub, destination_);
}

bool Sender::Send(const google::protobuf::MessageLite& message) try {
  const Connection::State state = connection_->Check();
  if (state == Connection::State::kUp) {
    const std::string bytes = message.SerializeAsString();
    return connection_->socket().send(zmq::buffer(bytes), zmq::send_flags::dontwait).has_value();
  }
  if (state != Connection::State::kJoining && connection_->Age() > Connection::kRetryPause) Open();
  return false;
} catch (const zmq::error_t& error) {
  if (error.num() == EINTR) return false;
  throw;
}

}  // namespace lookout
