#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "lookout/client/client.hpp"
#include "support/running_program.hpp"

namespace lookout {

// Appends each setting to a command, after those that keep it on free ports of loopback, and from taking
// the CPU from other tests.
inline std::vector<std::string> OnLoopback(std::vector<std::string> command,
                                           std::vector<std::string> settings) {
  settings.insert(settings.begin(),
                  {"lidars.0.listen=127.0.0.1:0", "publish.endpoint=tcp://127.0.0.1:0",
                   "motion.endpoint=tcp://127.0.0.1:0", "motion.source=fixed", "real_time.priority=0"});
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
    const auto came = [&] {
      const auto newest = client_.Next().last_heard();
      return std::exchange(heard_, newest) != newest && question(*newest);
    };
    if (Eventually(came)) return *heard_;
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

  void Crash() {
    stopped_ = true;
    program.Signal(SIGKILL);
    EXPECT_EQ(program.ExitStatus(), -1);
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

  Client client_{endpoint};
  std::shared_ptr<const v1::Snapshot> heard_;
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
  return {"env", std::string("PYTHONPATH=") + PYTHON_MODULES,      "/usr/bin/python3", ODOMETRY_EXAMPLE,
          "1.5", daemon.program.LoggedAfter("taking odometry on ")};
}

}  // namespace lookout
