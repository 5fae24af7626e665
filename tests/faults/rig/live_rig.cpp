#include "faults/rig/live_rig.hpp"

#include <algorithm>

namespace lookout {
namespace {

constexpr Duration kRigPatience = std::chrono::seconds(60);

std::vector<std::string> CommandOf(const RigOptions& options, const ScratchFolder& folder) {
  std::vector<std::string> command = options.command;
  command.insert(command.end(), {"--config", folder.Write("lookout.yaml", kReelConfig), "--set",
                                 "state_dir=" + (folder.path() / "state").string()});
  for (const std::string& setting : options.settings) command.insert(command.end(), {"--set", setting});
  return command;
}

}  // namespace

bool HasReason(const v1::Snapshot& snapshot, v1::Reason reason) {
  return std::ranges::count(snapshot.health().reasons(), reason) > 0;
}

LiveRig::LiveRig(const RigOptions& options) : daemon(CommandOf(options, folder)) {
  subscriber_.set(zmq::sockopt::linger, 0);
  subscriber_.set(zmq::sockopt::rcvhwm, 0);
  subscriber_.set(zmq::sockopt::rcvtimeo, static_cast<int>(Milliseconds(kRigPatience)));
  subscriber_.set(zmq::sockopt::subscribe, "");
  subscriber_.connect(endpoint);
}

const v1::Snapshot& LiveRig::Next() {
  zmq::message_t message;
  const Instant asked = Instant::clock::now();
  if (!subscriber_.recv(message, zmq::recv_flags::dontwait)) {
    missing_at_ = asked;
    if (!subscriber_.recv(message))
      throw std::runtime_error("no snapshots come; the log:\n" + daemon.Errors());
  }
  if (!snapshot_.ParseFromArray(message.data(), static_cast<int>(message.size())))
    throw Violation("a message is no snapshot");
  if (TimeOf(snapshot_) > Instant::clock::now()) throw Violation("a snapshot is from the future");
  if (sensor) {
    for (const SentPacket& packet : sensor->TakeSent()) checker_.Note(packet);
  }
  checker_.Check(snapshot_, missing_at_);
  return snapshot_;
}

v1::Snapshot LiveRig::Await(const std::string& what, const Question& question) {
  for (const Instant give_up = Instant::clock::now() + kRigPatience; Instant::clock::now() < give_up;) {
    if (question(Next())) return snapshot_;
  }
  throw std::runtime_error("waited in vain for " + what + "; the log:\n" + daemon.Errors());
}

v1::Snapshot LiveRig::Await(v1::Status status, v1::Reason reason) {
  const Instant start = Instant::clock::now();
  return Await(v1::Status_Name(status) + " with " + v1::Reason_Name(reason),
               [&](const v1::Snapshot& snapshot) {
                 return TimeOf(snapshot) > start && snapshot.health().status() == status &&
                        HasReason(snapshot, reason);
               });
}

v1::Snapshot LiveRig::AwaitRecovery() {
  const Instant start = Instant::clock::now();
  return Await("a fresh OK with the person", [&](const v1::Snapshot& snapshot) {
    const Instant expiry = TimeOf(snapshot) + std::chrono::milliseconds(snapshot.valid_for_ms());
    return TimeOf(snapshot) > start && checker_.demanded_the_person() && Instant::clock::now() < expiry;
  });
}

v1::Snapshot LiveRig::Watch(Duration length) {
  const Instant end = Instant::clock::now() + length;
  return Await("time to pass", [&](const v1::Snapshot& snapshot) { return TimeOf(snapshot) > end; });
}

void LiveRig::Stop() {
  daemon.Signal(SIGTERM);
  if (daemon.ExitStatus() != 0)
    throw std::runtime_error("the daemon ended badly; the log:\n" + daemon.Errors());
}

}  // namespace lookout
