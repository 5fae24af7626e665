#include "core/tracking/kind_belief.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// Successive views share their errors, so they are averaged: multiplied, they would soon be certain.
constexpr float kVoteRetention = 0.97F;
constexpr std::uint32_t kPointsOfFullVote = 200;

// Someone who steps out of a hedge's cluster takes its track along, with votes that were about the hedge.
constexpr float kRetentionOnSettingOff = 0.5F;

// So slowly that a sure answer outlasts the longest coasting.
constexpr float kFadingS = 4;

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
  const bool sets_off = travel_speed_mps > 0 && !has_travelled() && kind_ == Kind::kUnknown;
  votes =
      (sets_off ? kRetentionOnSettingOff : kVoteRetention) * votes +
      Vector(kinds.data()) * std::min({point_count, kPointsOfFullVote, kMostVoteGrowth * last_point_count_});
  last_point_count_ = point_count;
  if (travel_speed_mps > 0 && !has_travelled()) ++travelling_sightings_;

  Eigen::Map<Vector> probabilities(probabilities_.data());
  probabilities = votes;
  if (has_travelled()) probabilities[static_cast<int>(Kind::kUnknown)] *= kUnknownShareOfTravellers;
  if (travel_speed_mps > kFastestRunMps) {
    probabilities[static_cast<int>(Kind::kPedestrian)] *= kPedestrianShareOfFast;
  }
  probabilities /= probabilities.sum();
  kind_ = Likeliest(probabilities_);
}

KindProbabilities KindBelief::After(Duration unviewed) const {
  if (has_travelled() || unviewed <= Duration{}) return probabilities_;
  const float kept = std::exp(-static_cast<float>(Seconds(unviewed)) / kFadingS);
  KindProbabilities faded = probabilities_;
  for (float& probability : faded) probability *= kept;
  faded[static_cast<int>(Kind::kUnknown)] += 1 - kept;
  return faded;
}

}  // namespace lookout
