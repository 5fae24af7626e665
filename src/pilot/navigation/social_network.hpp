#pragma once

#include <array>
#include <span>

#include "pilot/navigation/layers.hpp"

namespace lookout {

// Four seconds of somebody's way. Each column is x, y, vx and vy.
constexpr int kTrackletSteps = 16;
using Tracklet = Eigen::Matrix<float, 4, kTrackletSteps>;

// The robot's own begins with this many steps that it has taken.
constexpr int kPastSteps = 11;

// Three layers of GRU and a perceptron, which give the logit of a tracklet's being social.
class SocialNetwork {
 public:
  SocialNetwork();

  [[nodiscard]] const WeightPlan& plan() const { return plan_; }

  // Steps that all the tracklets begin with are worked out once, but then there is no gradient.
  Eigen::RowVectorXf Forward(const Weights& weights, std::span<const Tracklet> tracklets,
                             int shared_steps = 0);

  // Of the last Forward.
  [[nodiscard]] Weights Gradient(const Weights& weights, const Eigen::RowVectorXf& logit_gradients) const;

 private:
  static constexpr int kLayers = 3;

  struct Layer {
    Dense from_input;  // Each gives the reset gate, the update gate and the candidate.
    Dense from_state;
  };

  struct Cell {
    Samples input, state;
    Eigen::ArrayXXf reset, update, candidate, recalled;
  };

  WeightPlan plan_;
  std::vector<Layer> layers_;
  Perceptron head_;

  std::array<std::array<Cell, kLayers>, kTrackletSteps> cells_;
  Perceptron::Tape head_tape_;
};

}  // namespace lookout
