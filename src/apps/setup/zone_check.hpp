#pragma once

#include <optional>

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// Whether each zone could ever be clear, on an open floor. `survey` may be null.
void CheckZones(const Config& config, const Survey* survey, std::optional<float> floor_m, Findings& findings);

}  // namespace lookout
