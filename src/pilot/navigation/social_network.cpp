#include "pilot/navigation/social_network.hpp"

namespace lookout {
namespace {

constexpr int kStateWidth = 16;

// From its own start, and turned the way that it first goes.
Tracklet Normalised(const Tracklet& tracklet) {
  const Eigen::Vector2f start_m = tracklet.col(0).head<2>();
  const Eigen::Vector2f way_m = tracklet.col(kPastSteps - 1).head<2>() - start_m;
  const Eigen::Vector2f ahead = way_m.isZero() ? Eigen::Vector2f::UnitX() : way_m.normalized();
  Eigen::Matrix2f turn;
  turn << ahead.x(), ahead.y(), -ahead.y(), ahead.x();
  Tracklet result;
  result << turn * (tracklet.topRows<2>().colwise() - start_m), turn * tracklet.bottomRows<2>();
  return result;
}

Eigen::ArrayXXf Sigmoid(const Samples& logits) { return 0.5F + 0.5F * (0.5F * logits.array()).tanh(); }

}  // namespace

SocialNetwork::SocialNetwork() : head_(plan_, {kStateWidth, 80, 40, 20, 1}) {
  for (int i = 0; i < kLayers; ++i) {
    layers_.push_back({Dense(plan_, i == 0 ? Tracklet::RowsAtCompileTime : kStateWidth, 3 * kStateWidth, 1),
                       Dense(plan_, kStateWidth, 3 * kStateWidth, 1)});
  }
}

Eigen::RowVectorXf SocialNetwork::Forward(const Weights& weights, std::span<const Tracklet> tracklets,
                                          int shared_steps) {
  std::vector<Tracklet> inputs(tracklets.size());
  std::ranges::transform(tracklets, inputs.begin(), Normalised);
  std::array<Samples, kLayers> states;
  states.fill(Samples::Zero(kStateWidth, 1));
  for (int step = 0; step < kTrackletSteps; ++step) {
    const Eigen::Index count = step < shared_steps ? 1 : std::ssize(inputs);
    Samples below(4, count);
    for (Eigen::Index i = 0; i < count; ++i) below.col(i) = inputs[i].col(step);
    for (int i = 0; i < kLayers; ++i) {
      Cell& cell = cells_[step][i];
      cell.input = std::move(below);
      cell.state = states[i].replicate(1, count / states[i].cols());
      const Samples fresh = layers_[i].from_input.Forward(weights, cell.input);
      const Samples old = layers_[i].from_state.Forward(weights, cell.state);
      cell.reset = Sigmoid(fresh.topRows(kStateWidth) + old.topRows(kStateWidth));
      cell.update =
          Sigmoid(fresh.middleRows(kStateWidth, kStateWidth) + old.middleRows(kStateWidth, kStateWidth));
      cell.recalled = old.bottomRows(kStateWidth);
      cell.candidate = (fresh.bottomRows(kStateWidth).array() + cell.reset * cell.recalled).tanh();
      below = states[i] = cell.candidate + cell.update * (cell.state.array() - cell.candidate);
    }
  }
  return head_.Forward(weights, states.back(), head_tape_);
}

Weights SocialNetwork::Gradient(const Weights& weights, const Eigen::RowVectorXf& logit_gradients) const {
  Weights gradient = Weights::Zero(weights.size());
  std::array<Samples, kLayers> of_states;
  of_states.fill(Samples::Zero(kStateWidth, logit_gradients.size()));
  of_states.back() = head_.Backward(weights, head_tape_, logit_gradients, gradient);
  Samples of_fresh(3 * kStateWidth, logit_gradients.size());
  for (int step = kTrackletSteps; step-- > 0;) {
    for (int i = kLayers; i-- > 0;) {
      const Cell& cell = cells_[step][i];
      const Eigen::ArrayXXf of_output = of_states[i];
      const Eigen::ArrayXXf of_candidate = of_output * (1 - cell.update) * (1 - cell.candidate.square());
      of_fresh.topRows(kStateWidth) = of_candidate * cell.recalled * cell.reset * (1 - cell.reset);
      of_fresh.middleRows(kStateWidth, kStateWidth) =
          of_output * (cell.state.array() - cell.candidate) * cell.update * (1 - cell.update);
      of_fresh.bottomRows(kStateWidth) = of_candidate;
      Samples of_old = of_fresh;
      of_old.bottomRows(kStateWidth).array() *= cell.reset;
      of_states[i] = layers_[i].from_state.Backward(weights, cell.state, of_old, gradient) +
                     (of_output * cell.update).matrix();
      const Samples of_input = layers_[i].from_input.Backward(weights, cell.input, of_fresh, gradient);
      if (i > 0) of_states[i - 1] += of_input;
    }
  }
  return gradient;
}

}  // namespace lookout
