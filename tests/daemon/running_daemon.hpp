#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "support/running_program.hpp"
#include "wire/subscriber.hpp"

namespace lookout {

// Appends each setting to a command, after those that keep it on free ports of loopback.
inline std::vector<std::string> OnLoopback(std::vector<std::string> command,
                                           std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"lidars.0.listen=127.0.0.1:0", "publish.endpoint=tcp://127.0.0.1:0",
                                     "motion.endpoint=tcp://127.0.0.1:0", "motion.source=fixed"});
  for (const std::string& setting : settings) command.insert(command.end(), {"--set", setting});
  return command;
}

// The real program, with a subscriber.
class RunningDaemon {
 public:
  explicit RunningDaemon(std::vector<std::string> settings = {},
                         std::vector<std::string> command = {LOOKOUT_DAEMON})
      : program(OnLoopback(std::move(command), WithState(std::move(settings)))) {}
  ~RunningDaemon() { Stop(); }

  template <typename Question>
  v1::Snapshot Await(Question question) {
    std::optional<v1::Snapshot> snapshot;
    const auto came = [&] {
      return (snapshot = subscriber_.Receive(std::chrono::milliseconds(100))) && question(*snapshot);
    };
    if (Eventually(came)) return *snapshot;
    throw std::runtime_error("no such snapshot came; the log: " + program.Errors());
  }

  v1::Snapshot AwaitStatus(v1::Status status) {
    return Await([&](const v1::Snapshot& snapshot) { return snapshot.health().status() == status; });
  }

  // A sanitizer's finding shows in the exit status.
  void Stop(int signal = SIGTERM) {
    if (std::exchange(stopped_, true)) return;
    program.Signal(signal);
    EXPECT_EQ(program.ExitStatus(), 0) << program.Errors();
  }

  ScratchFolder state;
  RunningProgram program;
  std::string lidar_address = program.LoggedAfter("listening on UDP ");
  std::string endpoint = program.LoggedAfter("publishing on ");

 private:
  [[nodiscard]] std::vector<std::string> WithState(std::vector<std::string> settings) const {
    settings.insert(settings.begin(), "state_dir=" + state.path().string());
    return settings;
  }

  Subscriber subscriber_{endpoint};
  bool stopped_ = false;
};

// The one in LiveSensor's yard.
inline bool SeesTheBox(const v1::Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.tracks(), [](const v1::Track& track) {
    return std::hypot(track.position().x() - 4, track.position().y()) < 1;
  });
}

// The example, which drives at 1.5 m/s.
inline std::vector<std::string> OdometryExample(const RunningDaemon& daemon) {
  return {"env", std::string("PYTHONPATH=") + PYTHON_MODULES, ODOMETRY_EXAMPLE, "1.5",
          daemon.program.LoggedAfter("taking odometry on ")};
}

}  // namespace lookout
