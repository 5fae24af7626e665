#pragma once

#include <optional>
#include <random>
#include <vector>

#include "core/prediction/path_fit.hpp"

namespace lookout {

// Fits the correction of paths to the walks at this site, and offers it if it has proven better.
class PathLearner {
 public:
  // Those of a held-out track are only ever tested on.
  void Add(const Walk& walk, bool is_held_out);

  // Nothing unless enough is new, and a fit to it beats `in_use`.
  std::optional<PathWeights> Propose(const PathWeights& in_use);

 private:
  std::vector<Walk> learned_;
  std::vector<Walk> held_out_;
  std::size_t new_count_ = 0;
  std::mt19937_64 random_{1};
};

}  // namespace lookout
