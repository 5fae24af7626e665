#pragma once

#include <vector>

#include "config/yaml_reader.hpp"
#include "zones/zone.hpp"

namespace lookout {

std::vector<Zone> ReadZones(const YamlValue& list);

}  // namespace lookout
