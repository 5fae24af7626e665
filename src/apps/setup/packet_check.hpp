#pragma once

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// The model, return mode, rate, loss, clock and field of view of one lidar.
void CheckPackets(const LidarOptions& options, const LidarSurvey& lidar, Findings& findings);

// Whether the kernel would cap the daemon's receive buffer.
void CheckReceiveBuffer(Findings& findings);

}  // namespace lookout
