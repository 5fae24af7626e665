#include "lookout/client/odometry_publisher.hpp"

#include <chrono>

#include "lookout/client/sender.hpp"

namespace lookout {

OdometryPublisher::OdometryPublisher(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : sender_(std::make_unique<Sender>(Destination(endpoint, keys))) {}
OdometryPublisher::OdometryPublisher(OdometryPublisher&&) noexcept = default;
OdometryPublisher& OdometryPublisher::operator=(OdometryPublisher&&) noexcept = default;
OdometryPublisher::~OdometryPublisher() = default;

bool OdometryPublisher::Send(const v1::Odometry& odometry) { return sender_->Send(odometry); }

bool OdometryPublisher::SendCommand(double x_mps, double y_mps, double yaw_rate_radps) {
  v1::Odometry message;
  message.set_unix_ns(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
  message.mutable_commanded()->set_x(x_mps);
  message.mutable_commanded()->set_y(y_mps);
  message.mutable_commanded()->set_yaw_rate(yaw_rate_radps);
  return Send(message);
}

}  // namespace lookout
