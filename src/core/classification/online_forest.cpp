#include "core/classification/online_forest.hpp"

#include <algorithm>

namespace lookout {

OnlineForest::OnlineForest(std::size_t tree_count, const TreeOptions& options, std::uint64_t seed)
    : options_(options), random_(seed) {
  for (std::size_t i = 0; i < tree_count; ++i) trees_.emplace_back(options, random_());
}

std::vector<int> OnlineForest::Grow(OnlineTree& tree, std::span<const Sample> batch, int passes) {
  std::poisson_distribution<int> poisson(1);
  // Drawn once for all passes, or no sample would stay out of the bag.
  std::vector<int> weights(batch.size());
  std::ranges::generate(weights, [&] { return poisson(random_); });
  std::vector<std::size_t> bag;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (weights[i] > 0) bag.push_back(i);
  }
  for (int pass = 0; pass < passes; ++pass) {
    std::ranges::shuffle(bag, random_);
    for (const std::size_t i : bag) tree.Learn(batch[i], weights[i]);
  }
  return weights;
}

void OnlineForest::Replant(std::span<const Sample> samples, int passes) {
  trees_.erase(trees_.begin());
  Grow(trees_.emplace_back(options_, random_()), samples, passes);
}

double OnlineForest::Learn(std::span<const Sample> batch, int passes) {
  std::vector<KindProbabilities> out_of_bag_votes(batch.size());
  // Tree by tree, so that the one that grows stays in the cache.
  for (OnlineTree& tree : trees_) {
    const std::vector<int> weights = Grow(tree, batch, passes);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (weights[i] > 0) continue;
      std::ranges::transform(out_of_bag_votes[i], tree.Predict(batch[i].features),
                             out_of_bag_votes[i].begin(), std::plus{});
    }
  }

  int judged = 0;
  int wrong = 0;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (out_of_bag_votes[i] == KindProbabilities{}) continue;
    ++judged;
    if (Likeliest(out_of_bag_votes[i]) != batch[i].kind) ++wrong;
  }
  return static_cast<double>(wrong) / std::max(judged, 1);
}

Forest OnlineForest::ToForest() const {
  Forest forest(trees_.size());
  for (std::size_t i = 0; i < trees_.size(); ++i) trees_[i].CopyTo(forest, i);
  return forest;
}

}  // namespace lookout
