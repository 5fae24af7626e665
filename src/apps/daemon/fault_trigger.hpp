#pragma once

#include <array>

#include "core/base/time.hpp"
#include "core/perception/health.hpp"

namespace lookout {

// Tells when a change of health is worth a black box file. Each time that a fault is, it must wait twice as
// long for the next, so one that keeps coming back neither wears the disk nor pushes out its first file.
class FaultTrigger {
 public:
  static constexpr Duration kFirstWait = std::chrono::minutes(1);
  // A fault that has stayed away this long is also new again.
  static constexpr Duration kLongestWait = std::chrono::hours(4);

  // The fault in words, or null. Allocates nothing.
  const char* Update(const Health& health, Instant now);

 private:
  struct Fault {
    bool is_present = true;  // What is wrong from the start has no seconds before it.
    Instant last_present;
    Instant quiet_until;
    Duration wait = kFirstWait;

    bool Begins(bool is_present_now, Instant now);
  };

  std::array<Fault, kMaxLidars> blindness_;
  Fault overload_;
  Fault mount_mismatch_;
};

}  // namespace lookout
