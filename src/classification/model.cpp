#include "classification/model.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace lookout {
namespace {

// Most clusters are plainly of no kind, and further trees would not change that.
bool IsSettled(const std::array<std::uint32_t, kKindCount>& sums) {
  return 5 * sums[static_cast<int>(Kind::kUnknown)] > 4 * std::reduce(sums.begin(), sums.end());
}

}  // namespace

Model::Model(std::size_t tree_count) : tree_count_(tree_count), nodes_(tree_count), votes_(tree_count) {}

void Model::MakeLeaf(std::size_t node, const Votes& votes) {
  nodes_[node] = {{.threshold = std::numeric_limits<float>::infinity()}, static_cast<std::uint32_t>(node)};
  votes_[node] = votes;
}

std::uint32_t Model::MakeBranch(std::size_t node, const Split& split) {
  const auto below = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node] = {split, below};
  nodes_.resize(below + 2);
  votes_.resize(below + 2);
  return below;
}

KindProbabilities Model::Predict(const Features& features) const {
  // Several trees descend in step and without branches, so that their cache misses overlap.
  constexpr std::size_t kTreesAtOnce = 8;
  std::array<std::uint32_t, kKindCount> sums{};
  for (std::size_t first = 0; first < tree_count_ && !IsSettled(sums); first += kTreesAtOnce) {
    std::array<std::uint32_t, kTreesAtOnce> walking;
    std::array<std::uint32_t, kTreesAtOnce> leaves;
    std::size_t walking_count = std::min(kTreesAtOnce, tree_count_ - first);
    std::size_t leaf_count = 0;
    std::iota(walking.begin(), walking.end(), first);
    while (walking_count > 0) {
      std::size_t kept = 0;
      for (const std::uint32_t at : std::span(walking).first(walking_count)) {
        const Node& node = nodes_[at];
        const auto goes_on = static_cast<std::size_t>(node.below != at);
        walking[kept] = node.below + static_cast<std::uint32_t>(node.split.IsAbove(features));
        leaves[leaf_count] = at;
        kept += goes_on;
        leaf_count += 1 - goes_on;
      }
      walking_count = kept;
    }
    for (const std::uint32_t leaf : std::span(leaves).first(leaf_count)) {
      for (std::size_t kind = 0; kind < kKindCount; ++kind) sums[kind] += votes_[leaf][kind];
    }
  }

  const auto total = static_cast<float>(std::reduce(sums.begin(), sums.end()));
  KindProbabilities probabilities;
  std::ranges::transform(sums, probabilities.begin(),
                         [&](std::uint32_t sum) { return static_cast<float>(sum) / total; });
  return probabilities;
}

}  // namespace lookout
