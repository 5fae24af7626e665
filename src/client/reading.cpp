#include "lookout/client/reading.hpp"

#include <algorithm>

#include "lookout/client/cause_words.hpp"

namespace lookout {

std::shared_ptr<const v1::Snapshot> Reading::Fresh() const {
  return std::chrono::steady_clock::now() < expiry_ ? snapshot_ : nullptr;
}

v1::ZoneState Reading::ZoneState(std::string_view name) const {
  const auto snapshot = Fresh();
  if (!snapshot) return v1::ZONE_STATE_UNKNOWN;
  const v1::Status status = snapshot->health().status();
  if (status != v1::STATUS_OK && status != v1::STATUS_DEGRADED) return v1::ZONE_STATE_UNKNOWN;
  const auto& zones = snapshot->zones();
  const auto zone = std::ranges::find(zones, name, &v1::Zone::name);
  return zone != zones.end() && v1::ZoneState_IsValid(zone->state()) ? zone->state() : v1::ZONE_STATE_UNKNOWN;
}

std::string Reading::WhyNotClear(std::string_view name) const {
  if (IsClear(name)) return {};
  const auto snapshot = Fresh();
  if (!snapshot) return why_stale_;
  const auto zone = std::ranges::find(snapshot->zones(), name, &v1::Zone::name);
  if (zone == snapshot->zones().end()) return "no zone of that name is configured";
  std::string lines;
  for (const v1::Cause& cause : zone->causes()) {
    if (!lines.empty()) lines += '\n';
    lines += CauseInWords(cause, snapshot->time_ns());
  }
  return lines.empty() ? "the daemon names no cause; see its health" : lines;
}

}  // namespace lookout
