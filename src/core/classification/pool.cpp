#include "core/classification/pool.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <iterator>

#include "core/classification/model.hpp"

namespace lookout {
namespace {

using ByKind = Eigen::Array<float, kKindCount, 1>;

// Below this probability from the base, a kind's votes count ever less.
constexpr float kPlausible = 0.22F;
constexpr float kLeastPlausibility = 0.02F;

// A voter raises its hand for a kind that it is sure of. The rest only decides if no hand is up.
ByKind Ballot(const KindProbabilities& answer, const KindProbabilities& weights) {
  constexpr float kSure = 0.6F;
  constexpr float kUnsureShare = 0.25F;
  const ByKind probabilities(answer.data());
  return ByKind(weights.data()) * (probabilities > kSure).select(probabilities, kUnsureShare * probabilities);
}

}  // namespace

KindProbabilities Pool::BaseAnswer(const Features& features) const {
  return base ? base->Predict(features) : KindProbabilities{1, 0, 0, 0};
}

KindProbabilities Pool::Vote(const Features& features, const KindProbabilities& base_answer) const {
  struct Voter {
    const Expert* expert = nullptr;
    float familiarity = 0;
  };
  std::array<Voter, 2> voters;  // The more familiar first.
  const auto believed = static_cast<std::size_t>(Likeliest(base_answer));
  for (const Expert& expert : experts) {
    if (base && expert.weights[believed] == 0) continue;
    const float familiarity = expert.Familiarity(features);
    if (familiarity < expert.least_familiarity || familiarity <= voters[1].familiarity) continue;
    voters[1] = {&expert, familiarity};
    if (familiarity > voters[0].familiarity) std::swap(voters[0], voters[1]);
  }
  if (voters[0].expert == nullptr) return base_answer;

  ByKind scores = ByKind::Zero();
  if (base) scores = (1 - voters[0].familiarity) * Ballot(base_answer, voters[0].expert->base_weights);
  for (const auto& [expert, familiarity] : voters) {
    if (expert != nullptr) scores += familiarity * Ballot(expert->model->Predict(features), expert->weights);
  }
  // An expert has seen one site. What the base all but rules out takes much more than its word.
  if (base) scores *= (ByKind(base_answer.data()) / kPlausible).min(1.0F).square() + kLeastPlausibility;
  if (!(scores.sum() > 0)) return base_answer;
  KindProbabilities answer;
  ByKind::Map(answer.data()) = scores / scores.sum();
  return answer;
}

std::vector<std::uint16_t> Pool::FeaturesInUse() const {
  std::vector<std::uint16_t> features;
  const auto add_groups = [&](const Model& model) {
    for (const FeatureGroup& group : kFeatureGroups) {
      if (model.groups_in_use()[group.first]) features.push_back(group.first);
    }
  };
  if (base) add_groups(*base);
  for (const Expert& expert : experts) {
    add_groups(*expert.model);
    std::ranges::copy(expert.familiarity->FeaturesInUse(), std::back_inserter(features));
  }
  return features;
}

}  // namespace lookout
