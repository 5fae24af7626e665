#pragma once

#include <chrono>
#include <thread>

namespace lookout {

// Asks until the answer is yes. It gives up only after far longer than the busiest machine needs.
template <typename Question>
[[nodiscard]] bool Eventually(Question question) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!question()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(2ms);
  }
  return true;
}

}  // namespace lookout
