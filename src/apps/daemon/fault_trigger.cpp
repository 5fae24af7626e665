#include "apps/daemon/fault_trigger.hpp"

#include <algorithm>
#include <utility>

namespace lookout {

bool FaultTrigger::Fault::Begins(bool is_present_now, Instant now) {
  const bool was_present = std::exchange(is_present, is_present_now);
  if (!is_present) return false;
  if (now - std::exchange(last_present, now) > kLongestWait) wait = kFirstWait;
  if (was_present || now < quiet_until) return false;
  quiet_until = now + wait;
  wait = std::min(2 * wait, kLongestWait);
  return true;
}

const char* FaultTrigger::Update(const Health& health, Instant now) {
  const char* fault = nullptr;
  if (overload_.Begins(health.reasons.Has(Reason::kOverload), now)) fault = "this computer fell behind";
  if (mount_mismatch_.Begins(health.reasons.Has(Reason::kMountMismatch), now)) fault = "the floor moved";
  for (std::size_t i = 0; i < health.lidars.size(); ++i) {
    if (blindness_[i].Begins(health.lidars[i].status == Status::kBlind, now)) fault = "a lidar went blind";
  }
  return fault;
}

}  // namespace lookout
