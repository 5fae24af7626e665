#pragma once

#include <pthread.h>

#include <thread>

namespace lookout {

// The name shows in top and perf.
template <typename Work>
std::jthread StartThread(const char* name, Work work) {
  return std::jthread([name, work] {
    pthread_setname_np(pthread_self(), name);
    work();
  });
}

}  // namespace lookout
