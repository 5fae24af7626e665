#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/perception/options.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

// Together, because a swept zone needs the body, and the step must suit the zones. The lidars must have been
// read.
void ReadVehicleAndZones(YamlMap& root, PerceptionOptions& perception);

// What is no higher than the step is no obstacle. Nothing unless one of the zones asks for such an object.
std::optional<std::string> WhyStepIsTooHigh(float step_m, std::span<const Zone> zones);

}  // namespace lookout
