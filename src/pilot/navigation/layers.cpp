#include "pilot/navigation/layers.hpp"

#include <cmath>
#include <numbers>

namespace lookout {

Weights WeightPlan::Draw(std::mt19937_64& random) const {
  std::normal_distribution<float> normal;
  Weights weights(size());
  for (Eigen::Index i = 0; i < size(); ++i) weights[i] = spreads[i] * normal(random);
  return weights;
}

// Its matrix is followed by its bias.
Dense::Dense(WeightPlan& plan, int inputs, int outputs, float gain)
    : offset_(plan.size()), inputs_(inputs), outputs_(outputs) {
  plan.spreads.insert(plan.spreads.end(), Eigen::Index{inputs} * outputs,
                      gain / std::sqrt(static_cast<float>(inputs)));
  plan.spreads.insert(plan.spreads.end(), outputs, 0);
}

Samples Dense::Forward(const Weights& weights, const Samples& input) const {
  const auto own = Samples::Map(weights.data() + offset_, outputs_, inputs_ + 1);
  Samples output(outputs_, input.cols());
  output.colwise() = own.col(inputs_);
  output.noalias() += own.leftCols(inputs_) * input;
  return output;
}

Samples Dense::Backward(const Weights& weights, const Samples& input, const Samples& output_gradient,
                        Weights& gradient) const {
  auto own = Samples::Map(gradient.data() + offset_, outputs_, inputs_ + 1);
  own.leftCols(inputs_).noalias() += output_gradient * input.transpose();
  own.col(inputs_) += output_gradient.rowwise().sum();
  return Samples::Map(weights.data() + offset_, outputs_, inputs_).transpose() * output_gradient;
}

Perceptron::Perceptron(WeightPlan& plan, std::initializer_list<int> widths, float last_gain) {
  for (const int* width = widths.begin() + 1; width != widths.end(); ++width)
    layers_.emplace_back(plan, width[-1], width[0],
                         width + 1 == widths.end() ? last_gain : std::numbers::sqrt2_v<float>);
}

Samples Perceptron::Forward(const Weights& weights, Samples input, Tape& tape) const {
  tape.clear();
  for (const Dense& layer : layers_) {
    if (!tape.empty()) input = input.cwiseMax(0);
    input = layer.Forward(weights, tape.emplace_back(std::move(input)));
  }
  return input;
}

Samples Perceptron::Backward(const Weights& weights, const Tape& tape, Samples output_gradient,
                             Weights& gradient) const {
  for (std::size_t i = layers_.size(); i-- > 0;) {
    output_gradient = layers_[i].Backward(weights, tape[i], output_gradient, gradient);
    if (i > 0) output_gradient.array() *= (tape[i].array() > 0).cast<float>();
  }
  return output_gradient;
}

void Adam::Step(Weights& weights, const Weights& gradient, float rate) {
  constexpr float kMeanKept = 0.9F;
  constexpr float kSquareKept = 0.999F;
  // Without it, the moments of a weight that no longer matters would decay into slow denormals.
  constexpr float kTiny = 1e-12F;
  if (count_++ == 0) mean_ = square_ = Eigen::ArrayXf::Zero(weights.size());
  mean_ = kMeanKept * mean_ + (1 - kMeanKept) * (gradient.array() + kTiny);
  square_ = kSquareKept * square_ + (1 - kSquareKept) * (gradient.array().square() + kTiny);
  const auto step = static_cast<float>(count_);
  weights.array() -= rate * std::sqrt(1 - std::pow(kSquareKept, step)) / (1 - std::pow(kMeanKept, step)) *
                     mean_ / square_.sqrt();
}

}  // namespace lookout
