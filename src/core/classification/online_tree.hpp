#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "core/base/kind.hpp"
#include "core/classification/features.hpp"
#include "core/classification/forest.hpp"
#include "core/classification/sample.hpp"

namespace lookout {

struct TreeOptions {
  // What splits may ask about. A group that is listed twice is drawn twice as often.
  std::vector<FeatureGroup> groups{kFeatureGroups.begin(), kFeatureGroups.end()};
  int max_depth = 20;
  int max_leaves = 1000;
  int tests_per_leaf = 10;
  int samples_per_split = 50;  // What a leaf must see before it chooses among its tests.
  float min_gain_bits = 0.01F;
};

// A decision tree that grows as samples arrive, and keeps none of them (Saffari et al., 2009).
class OnlineTree {
 public:
  OnlineTree(const TreeOptions& options, std::uint64_t seed);

  void Learn(const Sample& sample, int weight);
  [[nodiscard]] KindProbabilities Predict(const Features& features) const;

  // Fills in one of the forest's roots.
  void CopyTo(Forest& forest, std::size_t root) const;

 private:
  using Counts = Eigen::Array<float, kKindCount, 1>;

  struct Test {
    // What has gone above, or, while the leaf is young, the bounds of the two features: a stream does not
    // tell their range in advance.
    Eigen::Array4f tally;
    Split split;
  };

  struct Node {
    Split split;
    std::uint32_t below = 0;  // 0 in a leaf. The child for what is above comes next.
    int depth = 0;
    Counts counts = Counts::Zero();  // Begins with its share of its parent's.
    Counts tested = Counts::Zero();
    int sightings = 0;  // Samples since its tests were drawn, whatever their weight.
    std::vector<Test> tests{};
  };

  [[nodiscard]] std::uint32_t LeafOf(const Features& features) const;
  void DrawFeatures(Node& leaf);
  void DrawThresholds(Node& leaf);
  void SplitOrRetry(std::uint32_t leaf);
  void CopyNode(std::uint32_t from, Forest& forest, std::size_t to) const;

  TreeOptions options_;
  std::vector<std::uint16_t> usable_features_;
  std::mt19937_64 random_;
  std::vector<Node> nodes_{1};
};

}  // namespace lookout
