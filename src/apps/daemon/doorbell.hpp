#pragma once

#include <semaphore.h>

#include <chrono>
#include <ctime>

#include "core/base/time.hpp"

namespace lookout {

// Lets one thread sleep until another has something for it. Ringing takes no lock, and a ring that comes
// before the wait is not lost. A wait may also end for no reason. (std::counting_semaphore spins first.)
class Doorbell {
 public:
  Doorbell() { sem_init(&rings_, 0, 0); }
  Doorbell(const Doorbell&) = delete;
  Doorbell& operator=(const Doorbell&) = delete;
  ~Doorbell() { sem_destroy(&rings_); }

  void Ring() { sem_post(&rings_); }

  void Wait() { sem_wait(&rings_); }

  void WaitUntil(Instant deadline) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(deadline);
    const timespec when{seconds.time_since_epoch().count(), (deadline - seconds).count()};
    sem_clockwait(&rings_, CLOCK_MONOTONIC, &when);
  }

 private:
  sem_t rings_{};
};

}  // namespace lookout
