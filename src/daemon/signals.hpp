#pragma once

#include <algorithm>
#include <csignal>
#include <vector>

#include "base/time.hpp"

namespace lookout {

// Made before any thread starts, so that they all leave these signals to Wait().
class Signals {
 public:
  explicit Signals(const std::vector<int>& numbers) {
    std::signal(SIGPIPE, SIG_IGN);  // Losing the reader of the log is no reason to stop.
    std::signal(SIGXFSZ, SIG_IGN);  // Nor is a limit on the size of files.
    sigemptyset(&signals_);
    for (const int number : numbers) sigaddset(&signals_, number);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  }

  // Its number, or -1 if none came in that time, which is under a second.
  [[nodiscard]] int Wait(Duration patience) const {
    const timespec timeout{.tv_sec = 0, .tv_nsec = std::max(patience, Duration()).count()};
    return sigtimedwait(&signals_, nullptr, &timeout);
  }

 private:
  sigset_t signals_{};
};

}  // namespace lookout
