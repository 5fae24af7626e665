#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "core/rays/beam_layout.hpp"

// The published methods that Lookout's segmenter is compared with, with their authors' settings. They are
// those of the clustering benchmark in Yan's "Robot Perception and Learning".
namespace lookout::baselines {

// Level, and centred on the sensor.
using Points = std::vector<Eigen::Vector3f>;

struct Lidar {
  BeamLayout beams;
  float height_m = 0;
};

// Each of these gives what is not ground.
Points CutByHeight(const Points& points, const Lidar& lidar);
// Along each ray from the sensor; then sparse points are dropped too. The benchmark lets the ground rise by
// 0.9 m a metre, and the filter's author by 0.02 m.
Points FilterByRays(const Points& points, const Lidar& lidar, float max_slope);
// Zermas, Izzat and Papanikolopoulos, 2017.
Points RemoveFittedPlanes(const Points& points, const Lidar& lidar);
// Bogoslavskyi and Stachniss, 2016.
Points RemoveBySlopeImage(const Points& points, const Lidar& lidar);

// Each of these gives the bounds of its clusters.
using Boxes = std::vector<Eigen::AlignedBox3f>;
Boxes ClusterByRuns(const Points& points, const Lidar& lidar);   // Zermas and others.
Boxes ClusterByDepth(const Points& points, const Lidar& lidar);  // Bogoslavskyi and Stachniss.
Boxes ClusterEuclidean(const Points& points, const Lidar& lidar);
Boxes ClusterAsAutoware(const Points& points, const Lidar& lidar);
Boxes ClusterAdaptively(const Points& points, const Lidar& lidar);  // Yan, Duckett and Bellotto, 2017.

}  // namespace lookout::baselines
