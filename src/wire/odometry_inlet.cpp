#include "wire/odometry_inlet.hpp"

#include <cerrno>

#include "wire/bind.hpp"

namespace lookout {

OdometryInlet::OdometryInlet(const std::string& endpoint) {
  // A message takes under 100 bytes. ZeroMQ hangs up on a peer that announces more than this.
  constexpr std::int64_t kMaxMessageBytes = 4096;
  socket_.set(zmq::sockopt::maxmsgsize, kMaxMessageBytes);
  socket_.set(zmq::sockopt::linger, 0);
  socket_.set(zmq::sockopt::subscribe, "");
  endpoint_ = Bind(socket_, endpoint, "take odometry");
}

std::optional<v1::Odometry> OdometryInlet::Receive(std::chrono::milliseconds patience) {
  socket_.set(zmq::sockopt::rcvtimeo, static_cast<int>(patience.count()));
  zmq::message_t bytes;
  try {
    if (!socket_.recv(bytes)) return std::nullopt;
  } catch (const zmq::error_t& error) {
    if (error.num() == EINTR) return std::nullopt;  // As when the process is stopped and continued.
    throw;
  }
  v1::Odometry message;
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) message.Clear();
  return message;
}

}  // namespace lookout
