#include "core/classification/forest.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace lookout {
namespace {

// Most clusters are plainly of no kind, and further trees would not change that.
bool IsSettled(const std::array<std::uint32_t, kKindCount>& sums) {
  return 4 * sums[static_cast<int>(Kind::kUnknown)] > 3 * std::reduce(sums.begin(), sums.end());
}

}  // namespace

Forest::Forest(std::size_t tree_count) : tree_count_(tree_count), nodes_(tree_count) {}

void Forest::MakeLeaf(std::size_t node, const Votes& votes) {
  nodes_[node] = {
      {.second_weight = std::numeric_limits<float>::quiet_NaN(), .threshold = std::bit_cast<float>(votes)},
      static_cast<std::uint32_t>(node)};
}

std::uint32_t Forest::MakeBranch(std::size_t node, const Split& split) {
  const auto below = static_cast<std::uint32_t>(nodes_.size());
  nodes_[node] = {split, below};
  nodes_.resize(below + 2);
  return below;
}

std::vector<std::uint16_t> Forest::FeaturesInUse() const {
  std::set<std::uint16_t> in_use;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].below != i) in_use.insert({nodes_[i].split.first, nodes_[i].split.second});
  }
  return {in_use.begin(), in_use.end()};
}

KindProbabilities Forest::Predict(const Features& features) const {
  // Several trees descend in step and without branches, so that their cache misses overlap.
  constexpr std::size_t kTreesAtOnce = 8;
  std::array<std::uint32_t, kKindCount> sums{};
  for (std::size_t first = 0; first < tree_count_ && !IsSettled(sums); first += kTreesAtOnce) {
    const std::size_t count = std::min(kTreesAtOnce, tree_count_ - first);
    std::array<std::uint32_t, kTreesAtOnce> places;
    for (std::size_t i = 0; i < kTreesAtOnce; ++i) places[i] = first + std::min(i, count - 1);
    for (std::uint32_t moved = 1; moved != 0;) {
      moved = 0;
      for (std::uint32_t& at : places) {
        const Node& node = nodes_[at];
        moved |= node.below ^ at;
        at = node.below + static_cast<std::uint32_t>(node.split.IsAbove(features));
        __builtin_prefetch(&nodes_[at]);
      }
    }
    for (const std::uint32_t leaf : std::span(places).first(count)) {
      for (std::size_t kind = 0; kind < kKindCount; ++kind) sums[kind] += votes(leaf)[kind];
    }
  }

  const auto total = static_cast<float>(std::reduce(sums.begin(), sums.end()));
  KindProbabilities probabilities;
  std::ranges::transform(sums, probabilities.begin(),
                         [&](std::uint32_t sum) { return static_cast<float>(sum) / total; });
  return probabilities;
}

}  // namespace lookout
