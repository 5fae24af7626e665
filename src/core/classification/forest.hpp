#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/kind.hpp"
#include "core/classification/features.hpp"

namespace lookout {

// A question about a weighted sum of two features.
struct Split {
  std::uint16_t first = 0;
  std::uint16_t second = 0;
  float second_weight = 0;
  float threshold = 0;

  [[nodiscard]] bool IsAbove(const Features& features) const {
    return features[first] + second_weight * features[second] > threshold;
  }
};

// A trained random forest, laid out for prediction.
class Forest {
 public:
  // A leaf's share for each kind, out of 255. Not all are zero.
  using Votes = std::array<std::uint8_t, kKindCount>;

  // A leaf is its own child, and its weight is NaN so that nothing is above it: a walk need not ask where it
  // is. Its votes take the threshold's place, which saves a cache miss.
  struct Node {
    Split split;
    std::uint32_t below = 0;  // The child for what is above comes next.
  };

  // Begins with so many roots, at least one, numbered from 0. Each node must then be made a leaf or a branch.
  explicit Forest(std::size_t tree_count);
  void MakeLeaf(std::size_t node, const Votes& votes);
  // Appends two nodes, and returns the number of the first.
  std::uint32_t MakeBranch(std::size_t node, const Split& split);

  // The mean of the trees' votes; of the first few only, if those clearly say unknown.
  [[nodiscard]] KindProbabilities Predict(const Features& features) const;

  // In rising order.
  [[nodiscard]] std::vector<std::uint16_t> FeaturesInUse() const;

  [[nodiscard]] std::size_t tree_count() const { return tree_count_; }
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] Votes votes(std::size_t leaf) const {
    return std::bit_cast<Votes>(nodes_[leaf].split.threshold);
  }

 private:
  std::size_t tree_count_;
  std::vector<Node> nodes_;
};

}  // namespace lookout
