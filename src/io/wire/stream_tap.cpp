#include "io/wire/stream_tap.hpp"

#include "lookout/client/connection.hpp"
#include "lookout/client/side_endpoint.hpp"

namespace lookout {

std::string StreamEndpoint(const std::string& endpoint, std::uint16_t port) {
  return SideEndpoint(endpoint, port, ".stream");
}

struct StreamTap::Link {
  explicit Link(const Destination& destination) : connection(context, zmq::socket_type::sub, destination) {}

  zmq::context_t context;
  Connection connection;
  std::chrono::steady_clock::time_point heard = std::chrono::steady_clock::now();
};

StreamTap::StreamTap(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : link_(std::make_unique<Link>(Destination(endpoint, keys))) {
  link_->connection.socket().set(zmq::sockopt::subscribe, "");
}

StreamTap::~StreamTap() = default;

std::optional<v1::SensorStream> StreamTap::Receive(std::chrono::milliseconds patience) {
  zmq::socket_t& socket = link_->connection.socket();
  socket.set(zmq::sockopt::rcvtimeo, static_cast<int>(patience.count()));
  zmq::message_t bytes;
  v1::SensorStream message;
  if (zmq_msg_recv(bytes.handle(), socket.handle(), 0) < 0 ||
      !message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return std::nullopt;
  link_->heard = std::chrono::steady_clock::now();
  return message;
}

// A daemon sends many messages a second, also when its sensors are silent.
bool StreamTap::HasFailed() const {
  return std::chrono::steady_clock::now() > link_->heard + Connection::kJoinPatience;
}

}  // namespace lookout
