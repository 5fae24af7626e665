#pragma once

#include <memory>
#include <optional>
#include <string>

#include "lookout/client/keys.hpp"
#include "lookout/v1/odometry.pb.h"

namespace lookout {

class Sender;

// Sends the vehicle's odometry to a daemon, whenever one is there. For one thread at a time.
class OdometryPublisher {
 public:
  // Throws std::runtime_error if `endpoint` is not one or a key cannot be used.
  explicit OdometryPublisher(const std::string& endpoint = "tcp://127.0.0.1:7401",
                             const std::optional<ClientKeys>& keys = std::nullopt);
  OdometryPublisher(OdometryPublisher&&) noexcept;
  OdometryPublisher& operator=(OdometryPublisher&&) noexcept;
  ~OdometryPublisher();

  // Never waits. While no daemon is connected, it drops the message and returns false. `health.odometry` in
  // the snapshots counts what the daemon took.
  bool Send(const v1::Odometry& odometry);

  // Likewise, the velocity that the controller asks for, or would if its zones were clear: along the
  // vehicle's axes, and stamped now. Swept zones follow it for 0.3 s.
  bool SendCommand(double x_mps, double y_mps, double yaw_rate_radps);

 private:
  std::unique_ptr<Sender> sender_;
};

}  // namespace lookout
