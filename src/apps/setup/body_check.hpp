#pragma once

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// Adds boxes to `vehicle.body` for the returns that travelled with the vehicle. `config` has the right
// mounts.
void CheckBody(const Config& config, const Survey& survey, float floor_m, Findings& findings);

}  // namespace lookout
