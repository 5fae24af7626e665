#pragma once

#include <Eigen/Core>
#include <initializer_list>
#include <random>
#include <vector>

// The parts of small networks. A network's weights are one vector, so that storing, averaging and optimising
// them needs no knowledge of its shape. Each column of a matrix is one sample.
namespace lookout {

using Weights = Eigen::VectorXf;
using Samples = Eigen::MatrixXf;

// Hands out the places of a network's weights.
struct WeightPlan {
  std::vector<float> spreads;  // Of each weight, at the start of training.

  [[nodiscard]] Eigen::Index size() const { return std::ssize(spreads); }
  [[nodiscard]] Weights Draw(std::mt19937_64& random) const;
};

class Dense {
 public:
  Dense(WeightPlan& plan, int inputs, int outputs, float gain);

  [[nodiscard]] Samples Forward(const Weights& weights, const Samples& input) const;

  // Adds to `gradient`, and returns that of the input.
  Samples Backward(const Weights& weights, const Samples& input, const Samples& output_gradient,
                   Weights& gradient) const;

 private:
  Eigen::Index offset_;
  int inputs_;
  int outputs_;
};

// Dense layers with a ReLU between each two.
class Perceptron {
 public:
  using Tape = std::vector<Samples>;  // The input of each layer.

  Perceptron(WeightPlan& plan, std::initializer_list<int> widths, float last_gain = 1);

  Samples Forward(const Weights& weights, Samples input, Tape& tape) const;
  Samples Backward(const Weights& weights, const Tape& tape, Samples output_gradient,
                   Weights& gradient) const;

 private:
  std::vector<Dense> layers_;
};

// Kingma and Ba's optimiser.
class Adam {
 public:
  void Step(Weights& weights, const Weights& gradient, float rate);

 private:
  Eigen::ArrayXf mean_;
  Eigen::ArrayXf square_;
  int count_ = 0;
};

}  // namespace lookout
