#include "core/learning/gate_controller.hpp"

#include <algorithm>

namespace lookout {
namespace {

constexpr float kLeastHomeAgreement = 0.6F;
constexpr float kLeastHomeFamiliarity = 0.45F;

float JointOdds(std::initializer_list<float> probabilities) {
  float odds = 1;
  for (const float each : probabilities) {
    const float probability = std::clamp(each, 0.01F, 0.99F);
    odds *= probability / (1 - probability);
  }
  return odds;
}

std::optional<std::size_t> BestAbove(std::span<const Standing> standings, float least, const auto& merit) {
  const auto best = std::ranges::max_element(standings, {}, merit);
  if (best == standings.end() || merit(*best) <= least) return std::nullopt;
  return best - standings.begin();
}

}  // namespace

std::optional<std::size_t> LearnerAtHome(std::span<const Standing> standings) {
  return BestAbove(standings, kLeastHomeFamiliarity, [](const Standing& standing) {
    return standing.agreement >= kLeastHomeAgreement ? standing.familiarity : 0;
  });
}

bool NeedsUpdate(const Standing& standing) {
  return JointOdds({1 - standing.confidence, standing.agreement, 1 - standing.activity}) > 1;
}

std::optional<std::size_t> LearnerToDrop(std::span<const Standing> standings) {
  return BestAbove(standings, 1, [](const Standing& standing) {
    return JointOdds(
        {1 - standing.confidence, 1 - standing.agreement * standing.familiarity, 1 - standing.activity});
  });
}

}  // namespace lookout
