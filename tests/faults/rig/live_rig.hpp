#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>
#include <zmq.hpp>

#include "faults/rig/checker.hpp"
#include "faults/rig/udp_sensor.hpp"
#include "support/running_program.hpp"

namespace lookout {

struct RigOptions {
  std::vector<std::string> settings{};
  std::vector<std::string> command{LOOKOUT_DAEMON};
};

// The real daemon, seen from outside. Whatever is asked of it, each snapshot passes the checker on the way.
class LiveRig {
 public:
  using Question = std::function<bool(const v1::Snapshot&)>;

  explicit LiveRig(const RigOptions& options = {});

  // The next snapshot. Throws Violation, or std::runtime_error if they have stopped coming.
  const v1::Snapshot& Next();

  // These wait far longer than the busiest machine needs, and then throw.
  v1::Snapshot Await(const std::string& what, const Question& question);
  v1::Snapshot Await(v1::Status status, v1::Reason reason);

  // A snapshot from after this call that is OK, has the person, and comes while it is still valid.
  v1::Snapshot AwaitRecovery();

  // Returns the first snapshot from after that time.
  v1::Snapshot Watch(Duration length);

  // Throws unless it ends well. A sanitizer's finding shows here.
  void Stop();

  [[nodiscard]] const Checker& checker() const { return checker_; }

  ScratchFolder folder;
  RunningProgram daemon;
  const std::string lidar_address = daemon.LoggedAfter("listening on UDP ");
  const std::string endpoint = daemon.LoggedAfter("publishing on ");
  std::optional<UdpSensor> sensor;  // The one that is the daemon's own.

 private:
  zmq::context_t context_;
  zmq::socket_t subscriber_{context_, zmq::socket_type::sub};
  Checker checker_;
  v1::Snapshot snapshot_;
  Instant missing_at_;  // When the subscriber last found nothing waiting.
};

bool HasReason(const v1::Snapshot& snapshot, v1::Reason reason);

}  // namespace lookout
