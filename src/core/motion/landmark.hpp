#pragma once

#include <Eigen/Core>
#include <vector>

#include "core/base/kind.hpp"
#include "core/base/time.hpp"
#include "core/segmentation/cluster.hpp"

namespace lookout {

// Something upright that the vehicle can find itself by, in the vehicle frame of the instant it was seen.
struct Landmark {
  Instant time;
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();

  // Of a stretch of wall, which says nothing about motion along it. Zero for a post, which fixes both ways.
  Eigen::Vector2f normal = Eigen::Vector2f::Zero();

  // What its word counts for. A post has 1, and no single object has enough to decide alone if it could be
  // moving.
  float vote = 0;

  [[nodiscard]] bool is_post() const { return normal.x() == 0 && normal.y() == 0; }
};

// Appends a cluster's landmarks, as far as the vector's capacity goes.
void FindLandmarks(const Cluster& cluster, const KindProbabilities& kinds, const Eigen::Vector2f& sensor_m,
                   std::vector<Landmark>& landmarks);

}  // namespace lookout
