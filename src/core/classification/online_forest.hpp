#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "core/classification/forest.hpp"
#include "core/classification/online_tree.hpp"

namespace lookout {

// A random forest that goes on learning. Each tree sees each sample a Poisson(1) number of times, which is
// bagging for a stream. The same seed and batches give the same forest.
class OnlineForest {
 public:
  OnlineForest(std::size_t tree_count, const TreeOptions& options, std::uint64_t seed);

  // Goes over the batch `passes` times. Returns the out-of-bag error: the share of samples misjudged by the
  // trees that were not shown them.
  double Learn(std::span<const Sample> batch, int passes);

  // Fells the oldest tree and grows another from `samples`. A full-grown tree can take in nothing new.
  void Replant(std::span<const Sample> samples, int passes);

  [[nodiscard]] Forest ToForest() const;

 private:
  // Returns how often each sample counted.
  std::vector<int> Grow(OnlineTree& tree, std::span<const Sample> batch, int passes);

  TreeOptions options_;
  std::mt19937_64 random_;
  std::vector<OnlineTree> trees_;
};

}  // namespace lookout
