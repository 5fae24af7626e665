#pragma once

#include <vector>

#include "core/zones/zone.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

std::vector<Zone> ReadZones(const YamlValue& list);

}  // namespace lookout
