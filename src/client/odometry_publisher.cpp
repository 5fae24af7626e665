#include "lookout/client/odometry_publisher.hpp"

#include "lookout/client/sender.hpp"

namespace lookout {

OdometryPublisher::OdometryPublisher(const std::string& endpoint, const std::optional<ClientKeys>& keys)
    : sender_(std::make_unique<Sender>(Destination(endpoint, keys))) {}
OdometryPublisher::OdometryPublisher(OdometryPublisher&&) noexcept = default;
OdometryPublisher& OdometryPublisher::operator=(OdometryPublisher&&) noexcept = default;
OdometryPublisher::~OdometryPublisher() = default;

bool OdometryPublisher::Send(const v1::Odometry& odometry) { return sender_->Send(odometry); }

}  // namespace lookout
