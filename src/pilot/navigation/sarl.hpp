#pragma once

#include <array>
#include <bitset>

#include "pilot/navigation/social_module.hpp"
#include "pilot/navigation/value_network.hpp"

namespace lookout {

// Standing still, and then 5 speeds in each of 16 directions. The first direction is the goal's.
constexpr std::size_t kActionCount = 81;
using Actions = std::array<Eigen::Vector2f, kActionCount>;
using ActionSet = std::bitset<kActionCount>;

Actions ActionsIn(const Situation& situation);

struct Decision {
  Eigen::Vector2f velocity_mps = Eigen::Vector2f::Zero();
  float value = 0;  // Without the social bonus.
};

// Chooses the action that is worth most one step on, with everybody keeping their velocity.
class Sarl {
 public:
  explicit Sarl(Weights weights) : weights_(std::move(weights)) {}

  // Those of `allowed` that keep clear of everybody. If none does, the one that keeps farthest off; and if
  // none is allowed, standing still.
  static std::vector<Eigen::Vector2f> SafeActions(const Situation& situation,
                                                  const ActionSet& allowed = ActionSet().set());

  // Among the safe actions. `social` may be null.
  Decision Decide(const Situation& situation, SocialModule* social = nullptr,
                  const ActionSet& allowed = ActionSet().set());

  Weights& weights() { return weights_; }

 private:
  ValueNetwork network_;
  Weights weights_;
};

}  // namespace lookout
