#pragma once

#include <pthread.h>
#include <sched.h>

#include <thread>

namespace lookout {

// The name shows in top and perf.
template <typename Work>
std::jthread StartThread(const char* name, const Work& work) {
  return std::jthread([name, work] {
    pthread_setname_np(pthread_self(), name);
    work();
  });
}

// When the calling thread wakes, it then takes the core from nobody.
inline void YieldOnWaking() {
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_BATCH, &no_priority);
}

}  // namespace lookout
