#pragma once

#include <sys/types.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "apps/daemon/doorbell.hpp"
#include "io/config/service_options.hpp"

namespace lookout {

class Log;

// Of this process, in rising order.
std::vector<pid_t> ThreadIds();

// Gives some threads their priority and CPUs, and locks the memory. What is refused is only told of.
//
// Real-time threads that never rest would starve everything else. So one more thread, just above them, takes
// their priority away for a while whenever together they use most of a core.
class RealTime {
 public:
  static constexpr int kDefaultPriority = 10;  // Below the kernel's interrupt threads, which have 50.
  static constexpr double kMostOfACore = 0.8;
  static constexpr Duration kGuardPeriod = std::chrono::milliseconds(100);
  static constexpr Duration kShortestDemotion = std::chrono::seconds(5);

  // The threads must outlive it.
  RealTime(const RealTimeOptions& options, std::vector<pid_t> threads);
  ~RealTime();

  // What was granted and what was refused.
  void Describe(Log& log) const;

  void TellOfDemotion(Log& log) const;

  [[nodiscard]] bool is_demoted() const { return is_demoted_; }

 private:
  struct Note {
    bool is_warning;
    std::string line;
  };

  void Pin(const std::vector<int>& cpus);
  void Raise();
  void LockMemory();
  void Guard();
  [[nodiscard]] int Schedule(int priority) const;
  [[nodiscard]] Duration CpuTime() const;

  const std::vector<pid_t> threads_;
  const int priority_;
  const bool is_asked_for_;
  std::vector<Note> notes_;
  std::atomic<bool> is_demoted_ = false;
  std::atomic<bool> stopping_ = false;
  Doorbell start_;
  Doorbell stop_;
  std::jthread guard_;
};

}  // namespace lookout
