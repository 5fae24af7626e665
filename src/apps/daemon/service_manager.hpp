#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "apps/daemon/doorbell.hpp"

// What systemd is told, by sd_notify(3). Without it, none of this does anything.
namespace lookout {

bool HasServiceManager();

void NotifyReady();
void NotifyReloading();
void NotifyStopping();
void NotifyStatus(std::string line);

// Feeds systemd's watchdog for as long as every one of some counts keeps rising. It has a thread of its own,
// so that a slow disk or a blocked log, which hold up the main thread, get nothing killed.
class Watchdog {
 public:
  using Counts = std::vector<std::uint64_t>;

  explicit Watchdog(std::function<Counts()> progress);
  ~Watchdog();

 private:
  void Feed(Duration period);

  std::function<Counts()> progress_;
  std::atomic<bool> stopping_ = false;
  Doorbell stop_;
  std::jthread thread_;
};

}  // namespace lookout
