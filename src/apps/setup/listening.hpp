#pragma once

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// Surveys what reaches the lidars' ports, and says who sends it. If the daemon has those ports, it listens
// through that. It sends nothing to any other computer.
void Listen(const Config& config, Duration length, Survey& survey, Findings& findings);

}  // namespace lookout
