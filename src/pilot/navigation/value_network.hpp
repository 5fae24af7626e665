#pragma once

#include <span>

#include "pilot/navigation/layers.hpp"
#include "pilot/navigation/situation.hpp"

namespace lookout {

// A situation as the network takes it: from the robot, with x towards the goal.
struct CrowdView {
  static constexpr int kOwnFeatures = 4;
  static constexpr int kFeatures = 13;

  explicit CrowdView(const Situation& situation);

  // Swaps left and right, which leaves its value as it is.
  void Mirror();

  // Each column begins with the robot's own features.
  Eigen::Matrix<float, kFeatures, Eigen::Dynamic> people;
  float value_alone;  // With nobody about.
};

// SARL (Chen, Liu, Kreiss and Alahi, 2019), made small: each person is embedded with the robot, attention
// pools them into one crowd, and from that comes what the crowd takes off the value.
class ValueNetwork {
 public:
  ValueNetwork();

  [[nodiscard]] const WeightPlan& plan() const { return plan_; }

  // Each view has at least one person.
  Eigen::RowVectorXf Forward(const Weights& weights, std::span<const CrowdView> views);

  // Of the last Forward.
  [[nodiscard]] Weights Gradient(const Weights& weights, const Eigen::RowVectorXf& value_gradients) const;

 private:
  WeightPlan plan_;
  Perceptron embed_, interact_, attend_, judge_;

  Perceptron::Tape embed_tape_, interact_tape_, attend_tape_, judge_tape_;
  std::vector<Eigen::Index> starts_;  // Of each view's columns, and then the end.
  Samples interactions_;
  Eigen::RowVectorXf attention_;
};

}  // namespace lookout
