#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <cstddef>
#include <vector>

#include "lab/baselines/baselines.hpp"

namespace lookout::baselines {

constexpr std::size_t kLeastClusterPoints = 5;

// Points, by index, that are being joined into clusters.
class Groups {
 public:
  explicit Groups(std::size_t point_count) : sets_(point_count) {}

  void Join(std::size_t a, std::size_t b) { sets_.union_set(a, b); }
  bool AreJoined(std::size_t a, std::size_t b) { return sets_.find_set(a) == sets_.find_set(b); }

  Boxes Bounds(const Points& points, std::size_t least_points = kLeastClusterPoints) {
    Boxes bounds(points.size());
    std::vector<std::size_t> sizes(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::size_t group = sets_.find_set(i);
      bounds[group].extend(points[i]);
      ++sizes[group];
    }
    Boxes kept;
    for (std::size_t group = 0; group < sizes.size(); ++group) {
      if (sizes[group] >= least_points) kept.push_back(bounds[group]);
    }
    return kept;
  }

 private:
  boost::disjoint_sets_with_storage<> sets_;
};

}  // namespace lookout::baselines
