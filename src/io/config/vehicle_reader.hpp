#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/perception/options.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

// The lidars and the zones must have been read.
void ReadVehicle(YamlMap& vehicle, PerceptionOptions& perception);

// What is no higher than the step is no obstacle. Nothing unless one of the zones asks for such an object.
std::optional<std::string> WhyStepIsTooHigh(float step_m, std::span<const Zone> zones);

}  // namespace lookout
