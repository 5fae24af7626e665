#include "core/zones/zone_history.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <sstream>
#include <utility>

namespace lookout {
namespace {

ZoneHistory Filtered(const ZoneHistory& history, const std::function<bool(const ZoneVerdict&)>& keeps) {
  ZoneHistory kept;
  std::ranges::copy_if(history.verdicts, std::back_inserter(kept.verdicts), keeps);
  return kept;
}

}  // namespace

void PrintTo(ZoneState state, std::ostream* out) {
  constexpr std::array kNames{"unknown", "clear", "occupied"};
  *out << kNames.at(static_cast<std::size_t>(state));
}

ZoneHistory ZoneHistory::After(double time_s) const {
  return Filtered(*this, [&](const ZoneVerdict& verdict) { return verdict.time_s >= time_s; });
}

ZoneHistory ZoneHistory::WithFirstObjectWithin(float ahead_m, float aside_m) const {
  return Filtered(*this, [&](const ZoneVerdict& verdict) {
    return verdict.first_object_m.x() < ahead_m && std::abs(verdict.first_object_m.y()) < aside_m;
  });
}

double ZoneHistory::PercentIn(ZoneState state) const {
  Percentage share;
  for (const ZoneVerdict& verdict : verdicts) share.Add(verdict.report.state == state);
  return share.value();
}

std::string ZoneHistory::Changes() const {
  constexpr std::array<const char*, kCauseKindCount> kCauses{
      "return",     "track",  "remembered", "step",         "hidden",       "no floor",
      "never seen", "shadow", "smoke",      "lost packets", "doubtful pose"};
  constexpr int kMostTold = 12;
  std::ostringstream text;
  text.precision(3);
  int told = 0;
  std::optional<ZoneState> before;
  for (const auto& [time_s, report, first_object_m] : verdicts) {
    if (std::exchange(before, report.state) == report.state || ++told > kMostTold) continue;
    text << "\n  " << time_s << " s: " << testing::PrintToString(report.state);
    for (const Cause& cause : report.causes) {
      text << ", " << kCauses.at(static_cast<std::size_t>(cause.kind)) << " at (" << cause.place_m.x() << ", "
           << cause.place_m.y() << ')';
    }
  }
  return text.str();
}

testing::AssertionResult IsNeverClear(const ZoneHistory& history) {
  const double percent = history.PercentIn(ZoneState::kClear);
  return testing::AssertionResult(percent == 0) << percent << " % clear" << history.Changes();
}

testing::AssertionResult IsMostlyClear(const ZoneHistory& history, double least_percent) {
  const double percent = history.PercentIn(ZoneState::kClear);
  return testing::AssertionResult(percent >= least_percent) << percent << " % clear" << history.Changes();
}

}  // namespace lookout
