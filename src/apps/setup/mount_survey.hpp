#pragma once

#include <optional>

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// Sets each lidar's height, roll and pitch by the floor, and the place and yaw of all but the first by what
// they see in common with it. Returns the floor's height in the vehicle frame, if that is known.
std::optional<float> CheckMounts(const Config& config, const Survey& survey, Findings& findings);

}  // namespace lookout
