#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

#include "apps/setup/survey.hpp"

namespace lookout {

// Where a still lidar sees upright surfaces in most of its turns: from above, in the vehicle frame.
std::vector<Eigen::Vector2f> UprightPlaces(const LidarSurvey& lidar, const Mount& mount, float floor_m);

// `mount`, shifted and yawed to lay what its lidar sees over `fixed`. Nothing if that does not settle it.
std::optional<Mount> Align(const std::vector<Eigen::Vector2f>& fixed, const LidarSurvey& lidar,
                           const Mount& mount, float floor_m);

}  // namespace lookout
