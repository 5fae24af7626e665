#pragma once

#include <vector>

#include "classification/online_tree.hpp"
#include "training/random_scene.hpp"

namespace lookout {

// Scans the scene once, cuts the scan as the daemon would, and labels each cluster that a classifier would be
// asked about. Only the largest cluster of a thing bears its kind, so that scraps do not become further
// vehicles; clusters that are no clear case are left out.
std::vector<Sample> Harvest(const TrainingScene& scene);

}  // namespace lookout
