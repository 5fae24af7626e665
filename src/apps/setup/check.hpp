#pragma once

#include <filesystem>
#include <optional>

#include "apps/setup/findings.hpp"
#include "apps/setup/survey.hpp"

namespace lookout {

// A configuration, on this computer; with a length, also what its sensors send in that time.
Findings CheckInstallation(const Config& config, std::optional<Duration> listening);

// A configuration against what its sensors once sent. Throws InputError.
Findings CheckRecording(const Config& config, const std::filesystem::path& input);

// What both do with what was heard.
void CheckSurvey(const Config& config, const Survey& survey, Findings& findings);

}  // namespace lookout
