#pragma once

#include <Eigen/Geometry>
#include <span>
#include <vector>

#include "core/zones/zone.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

// A swept zone without a polygon of its own sweeps the rectangle around `body`.
std::vector<Zone> ReadZones(const YamlValue& list, std::span<const Eigen::AlignedBox3f> body);

}  // namespace lookout
