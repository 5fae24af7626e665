#pragma once

#include <cstdint>
#include <map>

#include "lab/evaluation/report.hpp"
#include "lab/evaluation/smoke_runs.hpp"

// docs/evaluation.md defines each score.
namespace lookout {

Report SmokeReport(const std::map<std::uint64_t, SmokeRun>& runs_by_seed);
Report SmokeReport(const AirborneCounts& labelled_points);

}  // namespace lookout
