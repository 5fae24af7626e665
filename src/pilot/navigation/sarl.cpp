#include "pilot/navigation/sarl.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

constexpr int kHeadings = 16;
constexpr int kSpeeds = 5;

// People do not quite keep their velocity.
constexpr float kSafeGapM = 0.15F;

constexpr float kSocialBonus = 0.6F;

}  // namespace

Actions ActionsIn(const Situation& situation) {
  const Eigen::Vector2f way_m = situation.goal_m - situation.robot.place_m;
  Actions actions;
  actions[0].setZero();
  for (int heading = 0; heading < kHeadings; ++heading) {
    const float bearing_rad =
        std::atan2(way_m.y(), way_m.x()) + kFullTurn<float> * static_cast<float>(heading) / kHeadings;
    for (int speed = 1; speed <= kSpeeds; ++speed) {
      const float speed_mps =
          std::expm1(static_cast<float>(speed) / kSpeeds) / (std::numbers::e_v<float> - 1);
      actions[heading * kSpeeds + speed] =
          speed_mps * Eigen::Vector2f(std::cos(bearing_rad), std::sin(bearing_rad));
    }
  }
  return actions;
}

std::vector<Eigen::Vector2f> Sarl::SafeActions(const Situation& situation, const ActionSet& allowed) {
  const Actions actions = ActionsIn(situation);
  std::vector<Eigen::Vector2f> safe;
  for (std::size_t i = 0; i < kActionCount; ++i) {
    if (allowed[i] && situation.LeastGap(actions[i]) >= kSafeGapM) safe.push_back(actions[i]);
  }
  if (!safe.empty()) return safe;

  // The least gap may be the present one, which is the same for all, so the next step's counts too.
  safe.push_back(actions[0]);
  float best_m = std::numeric_limits<float>::lowest();
  for (std::size_t i = 0; i < kActionCount; ++i) {
    Situation after = situation;
    after.Advance(actions[i]);
    const float gaps_m = situation.LeastGap(actions[i]) + after.LeastGap(actions[i]);
    if (!allowed[i] || gaps_m <= best_m) continue;
    safe.front() = actions[i];
    best_m = gaps_m;
  }
  return safe;
}

Decision Sarl::Decide(const Situation& situation, SocialModule* social, const ActionSet& allowed) {
  const std::vector<Eigen::Vector2f> actions = SafeActions(situation, allowed);
  std::vector<CrowdView> views;
  views.reserve(actions.size());
  Eigen::RowVectorXf rewards(actions.size());
  Eigen::RowVectorXf discounts(actions.size());
  Eigen::RowVectorXf futures(actions.size());
  Situation after;
  for (Eigen::Index i = 0; i < rewards.size(); ++i) {
    after = situation;
    after.Advance(actions[i]);
    rewards[i] = Reward(after, situation.LeastGap(actions[i]));
    discounts[i] = after.HasArrived() ? 0 : kDiscountPerStep;
    futures[i] = views.emplace_back(after).value_alone;
  }
  if (!situation.people.empty()) futures = network_.Forward(weights_, views);
  const Eigen::RowVectorXf values = rewards + discounts.cwiseProduct(futures);

  Eigen::RowVectorXf scores = values;
  if (social != nullptr && !situation.people.empty()) {
    const std::vector<bool> is_social = social->Judge(actions);
    // Arriving needs no excuse.
    for (Eigen::Index i = 0; i < scores.size(); ++i)
      scores[i] += is_social[i] || discounts[i] == 0 ? kSocialBonus : 0;
  }
  Eigen::Index best = 0;
  scores.maxCoeff(&best);
  return {actions[best], values[best]};
}

}  // namespace lookout
