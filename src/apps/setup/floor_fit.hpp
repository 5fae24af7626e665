#pragma once

#include <Eigen/Core>
#include <optional>

#include "apps/setup/survey.hpp"

namespace lookout {

// The floor in a lidar's own frame.
struct FloorFit {
  Eigen::Vector3f up = Eigen::Vector3f::UnitZ();
  float height_m = 0;
  float support = 0;  // The share of the returns that lie on it.
  float sunken = 0;   // And of those that lie well beneath.

  // `mount`, rolled and pitched to stand so on a level floor.
  [[nodiscard]] Mount Levelled(Mount mount) const;
};

// Looks for it within about 20 degrees of where `mount` puts it.
std::optional<FloorFit> FitFloor(const LidarSurvey& lidar, const Mount& mount);

// Indoors a floor may show only in patches, which the ceiling's tilt lets one put together.
std::optional<FloorFit> FitFloorUnder(const LidarSurvey& lidar, const FloorFit& ceiling);

// Whether far fewer beams come back from the side that `plane` faces, as they do from under the sky.
bool FacesTheSky(const LidarSurvey& lidar, const FloorFit& plane);

}  // namespace lookout
