#pragma once

#include <Eigen/Geometry>
#include <memory>
#include <vector>

#include "core/zones/zone.hpp"

namespace lookout {

// The settings that can change while the pipeline runs, without losing a track.
struct ZonesAndBody {
  std::vector<Zone> zones;
  std::vector<Eigen::AlignedBox3f> body;
};

struct ZonesUpdate {
  std::shared_ptr<const ZonesAndBody> settings;
};

}  // namespace lookout
