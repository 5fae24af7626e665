#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <zmq.hpp>

#include "lookout/v1/snapshot.pb.h"

namespace lookout {

// Hears a daemon, whenever one is there, and keeps only its newest snapshot.
class Subscriber {
 public:
  // Throws InputError if `endpoint` is not one.
  explicit Subscriber(std::string endpoint);

  // Empty if none came in time. Throws InputError if what came is not a snapshot.
  std::optional<v1::Snapshot> Receive(std::chrono::milliseconds patience);

 private:
  std::string endpoint_;
  zmq::context_t context_;
  zmq::socket_t socket_{context_, zmq::socket_type::sub};
};

}  // namespace lookout
