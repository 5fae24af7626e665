#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/perception/options.hpp"
#include "lab/evaluation/report.hpp"
#include "pilot/navigation/crossing.hpp"
#include "pilot/navigation/policy.hpp"

namespace lookout {

enum class Steering : std::uint8_t { kOrca, kSarl, kSocial };

struct NavigationTrial {
  CrossingOptions crossing;
  std::vector<Steering> methods{Steering::kSarl};  // The first gives the headlines.
  int cases = 500;
  std::uint32_t seed = 0;  // Of the first case.
};

// `on_progress` hears the share that is done.
using Progress = std::function<void(double)>;

Report EvaluateCrossings(const NavigationTrial& trial, const Policy& policy, const Progress& on_progress);

// How the social module's balanced accuracy falls when the crowd changes its ways, and returns as it learns.
ScoreTable EvaluateAdaptation(const Policy& policy, std::uint32_t seed, int minutes);

// Each case is a simulated hall: packets, Lookout's pipeline, its messages, the pilot, and the robot's
// wheels. The one lidar's mount is the scene's, whatever `perception` says.
Report EvaluateClosedLoop(const NavigationTrial& trial, const Policy& policy,
                          const PerceptionOptions& perception, const Progress& on_progress);

}  // namespace lookout
