#pragma once

#include <chrono>
#include <span>
#include <string>

#include "io/wire/publisher.hpp"
#include "lookout/v1/snapshot.pb.h"

namespace lookout {

constexpr const char* kAnyLoopbackPort = "tcp://127.0.0.1:0";

inline v1::Snapshot SnapshotWith(v1::Status status) {
  v1::Snapshot snapshot;
  snapshot.set_valid_for_ms(300);
  snapshot.mutable_health()->set_status(status);
  return snapshot;
}

// Stamped `age` ago, on a clock that is an hour ahead of this computer's.
inline void SendMessage(Publisher& publisher, v1::Snapshot snapshot, std::chrono::nanoseconds age = {}) {
  const auto stamp = std::chrono::steady_clock::now() + std::chrono::hours(1) - age;
  snapshot.set_monotonic_ns(stamp.time_since_epoch().count());
  const std::string bytes = snapshot.SerializeAsString();
  publisher.Send(std::as_bytes(std::span(bytes)));
}

}  // namespace lookout
