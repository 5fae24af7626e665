#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <zmq.hpp>

#include "lookout/v1/odometry.pb.h"

namespace lookout {

// A ZeroMQ SUB socket that the vehicle's odometry connects to, for one thread at a time.
class OdometryInlet {
 public:
  // Throws InputError if the endpoint is in use or cannot be bound.
  explicit OdometryInlet(const std::string& endpoint);

  // Nothing if none came in time, and an empty message for one that cannot be read.
  std::optional<v1::Odometry> Receive(std::chrono::milliseconds patience);

  // With the port that was chosen, if 0 was asked for.
  [[nodiscard]] const std::string& endpoint() const { return endpoint_; }

 private:
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::sub};
  std::string endpoint_;
};

}  // namespace lookout
