#include "apps/daemon/service_manager.hpp"

#include <fmt/format.h>
#include <systemd/sd-daemon.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"

namespace lookout {
namespace {

void Notify(const std::string& state) { sd_notify(/*unset_environment=*/0, state.c_str()); }

}  // namespace

bool HasServiceManager() {
  return std::getenv("NOTIFY_SOCKET") != nullptr;  // NOLINT(concurrency-mt-unsafe): nothing sets it.
}

void NotifyReady() { Notify("READY=1"); }

void NotifyReloading() {
  const auto now = std::chrono::floor<std::chrono::microseconds>(Now().time_since_epoch());
  Notify(fmt::format("RELOADING=1\nMONOTONIC_USEC={}", now.count()));
}

void NotifyStopping() { Notify("STOPPING=1\nSTATUS=stopping"); }

// It may quote a file, and a second line would be taken for another notice.
void NotifyStatus(std::string line) {
  constexpr std::size_t kLongestLine = 2000;  // systemd drops a notice of more than 4,096 bytes.
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
  Notify(fmt::format("STATUS={}", line.substr(0, kLongestLine)));
}

Watchdog::Watchdog(std::function<Counts()> progress) : progress_(std::move(progress)) {
  constexpr int kLooksPerTimeout = 4;
  std::uint64_t timeout_us = 0;
  if (sd_watchdog_enabled(/*unset_environment=*/0, &timeout_us) <= 0) return;
  const Duration period = std::chrono::microseconds(timeout_us / kLooksPerTimeout);
  thread_ = StartThread("watchdog", [this, period] { Feed(period); });
}

Watchdog::~Watchdog() {
  stopping_ = true;
  stop_.Ring();
}

void Watchdog::Feed(Duration period) {
  Counts fed_at = progress_();
  while (!stopping_) {
    stop_.WaitUntil(Now() + period);
    Counts counts = progress_();
    if (!std::ranges::equal(counts, fed_at, std::greater())) continue;
    fed_at = std::move(counts);
    Notify("WATCHDOG=1");
  }
}

}  // namespace lookout
