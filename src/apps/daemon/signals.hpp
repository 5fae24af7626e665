#pragma once

#include <algorithm>
#include <csignal>
#include <vector>

#include "core/base/time.hpp"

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

  // All zeros if none came in that time.
  [[nodiscard]] siginfo_t Wait(Duration patience) const {
    const Duration left = std::max(patience, Duration());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (left - seconds).count()};
    siginfo_t signal{};
    return sigtimedwait(&signals_, &signal, &timeout) > 0 ? signal : siginfo_t{};
  }

 private:
  sigset_t signals_{};
};

}  // namespace lookout
