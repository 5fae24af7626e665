#pragma once

#include <span>
#include <string>
#include <vector>

#include "peers/lookout_run.hpp"

namespace lookout::peers {

// The least that a stage has to move: its input read once, and the points that it passes on written once.
struct StageLoad {
  std::string work;
  double bytes = 0;
  Duration time{};
};

std::vector<StageLoad> StageLoads(const Scans& drive, const LookoutRun& run);

// Measures this core's bandwidth, and says how many times longer each stage takes than moving its bytes.
std::string LimitsMarkdown(std::span<const StageLoad> loads);

}  // namespace lookout::peers
