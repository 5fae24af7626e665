#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "apps/daemon/line_budget.hpp"
#include "core/zones/zone.hpp"

namespace lookout {

// Words the changes of the zones' states and causes for the log. Each zone has its own budget, so that a busy
// one does not silence one that is stuck.
class ZoneLog {
 public:
  // A line for each zone that has changed, but for those that have to wait for a later call.
  std::vector<std::string> Update(std::span<const ZoneReport> reports, Instant now);

 private:
  struct Told {
    ZoneState state = ZoneState::kUnknown;
    std::vector<CauseKind> kinds;
    LineBudget budget;
  };

  std::map<ZoneName, Told> told_;
};

}  // namespace lookout
