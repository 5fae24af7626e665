#include "apps/daemon/zone_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/wire/cause_message.hpp"

namespace lookout {
namespace {

std::string ZoneLine(const ZoneReport& report, Instant now) {
  const char* const not_clear = report.state == ZoneState::kOccupied ? "occupied" : "unknown";
  std::string line = fmt::format("zone {} is {}", report.zone.name.c_str(),
                                 report.state == ZoneState::kClear ? "clear" : not_clear);
  for (const Cause& cause : report.causes) line += fmt::format("; {}", CauseInWords(cause, now));
  return line;
}

}  // namespace

std::vector<std::string> ZoneLog::Update(std::span<const ZoneReport> reports, Instant now) {
  std::vector<std::string> lines;
  for (const ZoneReport& report : reports) {
    std::vector<CauseKind> kinds(report.causes.size());
    std::ranges::transform(report.causes, kinds.begin(), &Cause::kind);
    Told& told = told_[report.zone.name];
    if ((told.state == report.state && told.kinds == kinds) || !told.budget.Spend(now)) continue;
    told.state = report.state;
    told.kinds = std::move(kinds);
    lines.push_back(ZoneLine(report, now));
  }
  return lines;
}

}  // namespace lookout
