#pragma once

#include <span>
#include <string>

#include "lookout/v1/snapshot.pb.h"
#include "wire/publisher.hpp"

namespace lookout {

constexpr const char* kAnyLoopbackPort = "tcp://127.0.0.1:0";

inline v1::Snapshot SnapshotWith(v1::Status status) {
  v1::Snapshot snapshot;
  snapshot.set_valid_for_ms(100);
  snapshot.mutable_health()->set_status(status);
  return snapshot;
}

inline void SendMessage(Publisher& publisher, const v1::Snapshot& snapshot) {
  const std::string bytes = snapshot.SerializeAsString();
  publisher.Send(std::as_bytes(std::span(bytes)));
}

}  // namespace lookout
