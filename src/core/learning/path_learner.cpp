#include "core/learning/path_learner.hpp"

#include <algorithm>
#include <map>

namespace lookout {
namespace {

constexpr std::size_t kMostWalks = 3000;
constexpr std::size_t kWalksBetweenFits = 400;
constexpr std::size_t kFewestTracksToTest = 10;
constexpr double kMostErrorKept = 0.98;
constexpr double kLeastShareOfTracksBettered = 0.6;

// Whatever the site, somebody who walks straight and alone mostly goes on so.
bool KeepsStraightWalkersStraight(const PathWeights& weights) {
  constexpr float kMostStrayM = 1;
  return std::ranges::all_of(std::array{0.8F, 1.3F, 1.8F}, [&](float speed_mps) {
    Walker walker;
    walker.strides_m.row(0).setConstant(speed_mps * kPathStepS);
    return Correct(weights, PullsOn(walker, {})).colwise().norm().maxCoeff() < kMostStrayM;
  });
}

// One long track must not decide it, so most tracks must gain as well.
bool PredictsBetter(const PathWeights& candidate, const PathWeights& in_use, std::span<const Walk> walks) {
  std::map<std::uint64_t, float> gains_m;
  for (const Walk& walk : walks)
    gains_m[walk.track] += (ErrorsOf(in_use, walk) - ErrorsOf(candidate, walk)).mean();
  const auto bettered = std::ranges::count_if(gains_m, [](const auto& track) { return track.second > 0; });
  return gains_m.size() >= kFewestTracksToTest &&
         static_cast<double>(bettered) >= kLeastShareOfTracksBettered * static_cast<double>(gains_m.size()) &&
         MeanError(candidate, walks) < kMostErrorKept * MeanError(in_use, walks);
}

}  // namespace

// Once it is full, a new walk takes the place of any, so the old fade and are never all gone at once.
void PathLearner::Add(const Walk& walk, bool is_held_out) {
  std::vector<Walk>& walks = is_held_out ? held_out_ : learned_;
  if (walks.size() < kMostWalks) {
    walks.push_back(walk);
  } else {
    walks[random_() % kMostWalks] = walk;
  }
  ++new_count_;
}

std::optional<PathWeights> PathLearner::Propose(const PathWeights& in_use) {
  if (new_count_ < kWalksBetweenFits) return std::nullopt;
  new_count_ = 0;
  const PathWeights candidate = FitPathWeights(learned_, BuiltInPathWeights());
  const bool passes = candidate.allFinite() && KeepsStraightWalkersStraight(candidate) &&
                      PredictsBetter(candidate, in_use, held_out_);
  return passes ? std::optional(candidate) : std::nullopt;
}

}  // namespace lookout
