#include "pilot/navigation/value_network.hpp"

#include <cmath>

namespace lookout {
namespace {

constexpr int kEmbeddingWidth = 32;
constexpr int kCrowdWidth = 32;

}  // namespace

CrowdView::CrowdView(const Situation& situation) : people(kFeatures, situation.people.size()) {
  const Disc& robot = situation.robot;
  const Eigen::Vector2f way_m = situation.goal_m - robot.place_m;
  const float distance_m = way_m.norm();
  const Eigen::Vector2f ahead =
      distance_m > 0 ? Eigen::Vector2f(way_m / distance_m) : Eigen::Vector2f::UnitX();
  Eigen::Matrix2f turn;
  turn << ahead.x(), ahead.y(), -ahead.y(), ahead.x();
  const Eigen::Vector2f own_mps = turn * robot.velocity_mps;
  value_alone = situation.DistanceRatio() * std::pow(kDiscountPerS, distance_m - kArrivedWithinM);

  for (Eigen::Index i = 0; i < people.cols(); ++i) {
    const Disc& person = situation.people[i];
    const Eigen::Vector2f place_m = turn * (person.place_m - robot.place_m);
    const Eigen::Vector2f velocity_mps = turn * person.velocity_mps;
    const float gap_m = std::max(place_m.norm() - person.radius_m - robot.radius_m, 0.0F);
    // Where they would pass if the robot went straight for the goal. The network would take long to find
    // this.
    const Eigen::Vector2f closing_mps = velocity_mps - Eigen::Vector2f::UnitX();
    const float time_s =
        std::clamp(-place_m.dot(closing_mps) / (closing_mps.squaredNorm() + 0.01F), 0.0F, distance_m);
    const Eigen::Vector2f miss_m = place_m + time_s * closing_mps;
    const Eigen::Vector2f near_m = place_m / (1 + place_m.norm() / 4);
    const Eigen::Vector2f near_miss_m = miss_m / (0.5F + miss_m.norm() / 2);
    people.col(i) << distance_m / 4 - 1, own_mps.y(), own_mps.x(), 3 * (1 - situation.DistanceRatio()),  //
        near_m.x(), near_m.y(), velocity_mps.x(), velocity_mps.y(), near_miss_m.x(), near_miss_m.y(),
        1 / (0.4F + gap_m), 2 / (1 + time_s), 1 / (0.5F + miss_m.squaredNorm());
  }
}

void CrowdView::Mirror() {
  for (const int row : {1, 5, 7, 9}) people.row(row) *= -1;
}

ValueNetwork::ValueNetwork()
    : embed_(plan_, {CrowdView::kFeatures, 48, kEmbeddingWidth}),
      interact_(plan_, {kEmbeddingWidth, 32, kCrowdWidth}),
      attend_(plan_, {2 * kEmbeddingWidth, 16, 1}),
      judge_(plan_, {CrowdView::kOwnFeatures + kCrowdWidth, 64, 48, 1}, /*last_gain=*/0.02F) {}

Eigen::RowVectorXf ValueNetwork::Forward(const Weights& weights, std::span<const CrowdView> views) {
  starts_.assign(1, 0);
  for (const CrowdView& view : views) starts_.push_back(starts_.back() + view.people.cols());
  const auto own_part = [&](auto& matrix, std::size_t view) {
    return matrix.middleCols(starts_[view], starts_[view + 1] - starts_[view]);
  };
  Samples people(CrowdView::kFeatures, starts_.back());
  for (std::size_t i = 0; i < views.size(); ++i) own_part(people, i) = views[i].people;

  Samples embeddings = embed_.Forward(weights, std::move(people), embed_tape_).cwiseMax(0);
  Samples with_means(2 * kEmbeddingWidth, embeddings.cols());
  with_means.topRows(kEmbeddingWidth) = embeddings;
  for (std::size_t i = 0; i < views.size(); ++i)
    own_part(with_means, i).bottomRows(kEmbeddingWidth).colwise() =
        own_part(embeddings, i).rowwise().mean().eval();
  interactions_ = interact_.Forward(weights, std::move(embeddings), interact_tape_);
  attention_ = attend_.Forward(weights, std::move(with_means), attend_tape_);

  Samples summaries(CrowdView::kOwnFeatures + kCrowdWidth, views.size());
  Eigen::RowVectorXf values(views.size());
  for (Eigen::Index i = 0; i < values.size(); ++i) {
    constexpr float kLeastScore = -30;  // Keeps clear of denormals.
    auto shares = own_part(attention_, i);
    shares = (shares.array() - shares.maxCoeff()).max(kLeastScore).exp();
    shares /= shares.sum();
    summaries.col(i) << views[i].people.col(0).head<CrowdView::kOwnFeatures>(),
        own_part(interactions_, i).lazyProduct(shares.transpose());
    values[i] = views[i].value_alone;
  }
  return values + judge_.Forward(weights, std::move(summaries), judge_tape_);
}

Weights ValueNetwork::Gradient(const Weights& weights, const Eigen::RowVectorXf& value_gradients) const {
  const auto own_part = [&](auto& matrix, std::size_t view) {
    return matrix.middleCols(starts_[view], starts_[view + 1] - starts_[view]);
  };
  Weights gradient = Weights::Zero(weights.size());
  const Samples of_crowds =
      judge_.Backward(weights, judge_tape_, value_gradients, gradient).bottomRows(kCrowdWidth);
  Samples of_interactions(kCrowdWidth, starts_.back());
  Samples of_scores(1, starts_.back());
  for (Eigen::Index i = 0; i < of_crowds.cols(); ++i) {
    const auto shares = own_part(attention_, i);
    own_part(of_interactions, i) = of_crowds.col(i).lazyProduct(shares);
    const Eigen::RowVectorXf of_shares = of_crowds.col(i).transpose().lazyProduct(own_part(interactions_, i));
    own_part(of_scores, i) = shares.array() * (of_shares.array() - shares.dot(of_shares));
  }
  const Samples of_pairs = attend_.Backward(weights, attend_tape_, of_scores, gradient);
  Samples of_embeddings = interact_.Backward(weights, interact_tape_, of_interactions, gradient) +
                          of_pairs.topRows(kEmbeddingWidth);
  for (Eigen::Index i = 0; i < of_crowds.cols(); ++i)
    own_part(of_embeddings, i).colwise() +=
        own_part(of_pairs, i).bottomRows(kEmbeddingWidth).rowwise().mean().eval();
  of_embeddings.array() *= (interact_tape_.front().array() > 0).cast<float>();
  embed_.Backward(weights, embed_tape_, of_embeddings, gradient);
  return gradient;
}

}  // namespace lookout
