#include "lookout/client/odometry_publisher.hpp"

#include <cerrno>
#include <utility>

#include "lookout/client/connection.hpp"

namespace lookout {

struct OdometryPublisher::Link {
  explicit Link(Destination where) : destination(std::move(where)) { Open(); }

  void Open() { connection = std::make_unique<Connection>(context, zmq::socket_type::pub, destination); }

  Destination destination;
  zmq::context_t context;
  std::unique_ptr<Connection> connection;
};

OdometryPublisher::OdometryPublisher(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : link_(std::make_unique<Link>(Destination(endpoint, keys))) {}
OdometryPublisher::OdometryPublisher(OdometryPublisher&&) noexcept = default;
OdometryPublisher& OdometryPublisher::operator=(OdometryPublisher&&) noexcept = default;
OdometryPublisher::~OdometryPublisher() = default;

bool OdometryPublisher::Send(const v1::Odometry& odometry) try {
  Connection& connection = *link_->connection;
  const Connection::State state = connection.Check();
  if (state == Connection::State::kUp) {
    const std::string bytes = odometry.SerializeAsString();
    return connection.socket().send(zmq::buffer(bytes), zmq::send_flags::dontwait).has_value();
  }
  if (state != Connection::State::kJoining && connection.Age() > Connection::kRetryPause) link_->Open();
  return false;
} catch (const zmq::error_t& error) {
  if (error.num() == EINTR) return false;
  throw;
}

}  // namespace lookout
