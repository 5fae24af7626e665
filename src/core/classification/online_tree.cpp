#include "core/classification/online_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lookout {
namespace {

// The range of a few samples is that of the bulk: an outlier seldom stretches it.
constexpr int kSightingsForBounds = 6;

// The entropy in bits, times the number of samples.
float TotalEntropy(const Eigen::Array4f& counts) {
  const auto term = [](float count) { return count > 0 ? count * std::log2(count) : 0; };
  float total = term(counts.sum());
  for (const float count : counts) total -= term(count);
  return total;
}

KindProbabilities Frequencies(const Eigen::Array4f& counts) {
  if (counts.sum() == 0) return {1, 0, 0, 0};
  const Eigen::Array4f shares = counts / counts.sum();
  return {shares[0], shares[1], shares[2], shares[3]};
}

}  // namespace

OnlineTree::OnlineTree(const TreeOptions& options, std::uint64_t seed) : options_(options), random_(seed) {
  for (const FeatureGroup& group : options.groups) {
    for (int i = 0; i < group.size; ++i) usable_features_.push_back(group.first + i);
  }
}

void OnlineTree::Learn(const Sample& sample, int weight) {
  const std::uint32_t index = LeafOf(sample.features);
  Node& leaf = nodes_[index];
  Counts vote = Counts::Zero();
  vote[static_cast<int>(sample.kind)] = static_cast<float>(weight);
  leaf.counts += vote;

  const bool is_full = static_cast<int>(nodes_.size() + 1) / 2 >= options_.max_leaves;
  const bool is_pure = (leaf.counts > 0).count() == 1;
  if (is_full || is_pure || leaf.depth >= options_.max_depth) return;

  if (leaf.sightings == 0) DrawFeatures(leaf);
  if (++leaf.sightings <= kSightingsForBounds) {
    for (Test& test : leaf.tests) {
      const float first = sample.features[test.split.first];
      const float second = sample.features[test.split.second];
      test.tally = test.tally.max(Eigen::Array4f(first, second, -first, -second));
    }
    if (leaf.sightings == kSightingsForBounds) DrawThresholds(leaf);
    return;
  }

  const std::array<Counts, 2> if_above = {Counts::Zero(), vote};  // A branch would be mispredicted.
  for (Test& test : leaf.tests) test.tally += if_above[test.split.IsAbove(sample.features) ? 1 : 0];
  leaf.tested += vote;
  if (leaf.tested.sum() > static_cast<float>(options_.samples_per_split)) SplitOrRetry(index);
}

std::uint32_t OnlineTree::LeafOf(const Features& features) const {
  std::uint32_t at = 0;
  while (nodes_[at].below != 0) at = nodes_[at].below + (nodes_[at].split.IsAbove(features) ? 1 : 0);
  return at;
}

void OnlineTree::DrawFeatures(Node& leaf) {
  const auto draw = [&] { return usable_features_[random_() % usable_features_.size()]; };
  leaf.tests.resize(options_.tests_per_leaf);
  for (Test& test : leaf.tests) {
    test = {Eigen::Array4f::Constant(std::numeric_limits<float>::lowest()), {draw(), draw()}};
  }
}

// Weights are relative to each feature's range in this leaf, so units do not matter.
void OnlineTree::DrawThresholds(Node& leaf) {
  constexpr float kNegligibleRange = 1e-6F;
  std::uniform_real_distribution<float> unit(0, 1);
  for (Test& test : leaf.tests) {
    const Eigen::Array2f least = -test.tally.tail<2>();
    const Eigen::Array2f range = test.tally.head<2>() - least;
    const float slant = 2 * unit(random_) - 1;
    const Eigen::Array2f through{least[0] + range[0] * unit(random_), least[1] + range[1] * unit(random_)};
    // Cubing favours splits that rest mostly on one feature, which are the most often useful.
    test.split.second_weight = range[1] > kNegligibleRange ? slant * slant * slant * range[0] / range[1] : 0;
    test.split.threshold = through[0] + test.split.second_weight * through[1];
    test.tally.setZero();
  }
}

void OnlineTree::SplitOrRetry(std::uint32_t leaf) {
  Node& node = nodes_[leaf];
  const Counts tested = std::exchange(node.tested, Counts::Zero());
  const std::vector<Test> tests = std::exchange(node.tests, {});
  node.sightings = 0;

  const Test* best = nullptr;
  float least_entropy = TotalEntropy(tested) - options_.min_gain_bits * tested.sum();
  if (least_entropy <= 0) return;
  for (const Test& test : tests) {
    const float entropy = TotalEntropy(test.tally) + TotalEntropy(tested - test.tally);
    if (entropy < least_entropy) {
      least_entropy = entropy;
      best = &test;
    }
  }
  if (best == nullptr) return;

  node.split = best->split;
  node.below = static_cast<std::uint32_t>(nodes_.size());
  const int depth = node.depth + 1;
  nodes_.push_back({.split = {}, .depth = depth, .counts = tested - best->tally});
  nodes_.push_back({.split = {}, .depth = depth, .counts = best->tally});
}

KindProbabilities OnlineTree::Predict(const Features& features) const {
  return Frequencies(nodes_[LeafOf(features)].counts);
}

void OnlineTree::CopyTo(Forest& forest, std::size_t root) const { CopyNode(0, forest, root); }

void OnlineTree::CopyNode(std::uint32_t from, Forest& forest, std::size_t to) const {
  const Node& node = nodes_[from];
  if (node.below == 0) {
    Forest::Votes votes{};
    std::ranges::transform(Frequencies(node.counts), votes.begin(),
                           [](float share) { return static_cast<std::uint8_t>(std::lround(255 * share)); });
    forest.MakeLeaf(to, votes);
    return;
  }
  const std::uint32_t below = forest.MakeBranch(to, node.split);
  CopyNode(node.below, forest, below);
  CopyNode(node.below + 1, forest, below + 1);
}

}  // namespace lookout
