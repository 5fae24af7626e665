#include "tracking/kind_belief.hpp"

#include <Eigen/Core>
#include <algorithm>

namespace lookout {
namespace {

// Successive views share their errors, so they are averaged: multiplied, they would soon be certain.
constexpr float kVoteRetention = 0.97F;
constexpr std::uint32_t kPointsOfFullVote = 200;

// A view that is far larger than the one before may be of two things run together.
constexpr std::uint32_t kMostVoteGrowth = 3;

// Most things that travel are people or vehicles, and few people outrun this.
constexpr float kUnknownShareOfTravellers = 0.15F;
constexpr double kFastestRunMps = 4.5;
constexpr float kPedestrianShareOfFast = 0.2F;

}  // namespace

void KindBelief::Add(const KindProbabilities& kinds, std::uint32_t point_count, double travel_speed_mps) {
  using Vector = Eigen::Array<float, kKindCount, 1>;
  Eigen::Map<Vector> votes(votes_.data());
  votes = kVoteRetention * votes + Vector(kinds.data()) * std::min({point_count, kPointsOfFullVote,
                                                                    kMostVoteGrowth * last_point_count_});
  last_point_count_ = point_count;
  if (travel_speed_mps > 0 && !has_travelled()) ++travelling_sightings_;

  Eigen::Map<Vector> probabilities(probabilities_.data());
  probabilities = votes;
  if (has_travelled()) probabilities[static_cast<int>(Kind::kUnknown)] *= kUnknownShareOfTravellers;
  if (travel_speed_mps > kFastestRunMps) {
    probabilities[static_cast<int>(Kind::kPedestrian)] *= kPedestrianShareOfFast;
  }
  probabilities /= probabilities.sum();
  kind_ = static_cast<Kind>(std::ranges::max_element(probabilities_) - probabilities_.begin());
}

}  // namespace lookout
