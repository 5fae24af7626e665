#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/classification/sample.hpp"
#include "lab/training/random_scene.hpp"

namespace lookout {

constexpr int kNoThing = -1;

// What each point of a scan belongs to.
struct Ownership {
  std::vector<int> thing_of_point;
  std::vector<std::optional<Kind>> kind_of_thing;  // Nothing if it may be taken either way.
  bool things_are_single = true;                   // Otherwise one may stand for all of its kind.
};

using ClusterVisitor = std::function<void(const Cluster& cluster, Kind kind, int thing)>;

// Cuts a scan as the daemon would, and labels each cluster that a classifier would be asked about. Only the
// largest cluster of a thing bears its kind, so that scraps do not become further vehicles; clusters that are
// no clear case are left out.
void LabelClusters(std::span<const Point> scan, const BeamLayout& beams, const Ownership& ownership,
                   const ClusterVisitor& visit);

// The labelled clusters of one scan of the scene.
std::vector<Sample> CollectSamples(const TrainingScene& scene);

}  // namespace lookout
