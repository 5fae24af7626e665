#include "core/motion/motion_search.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>

namespace lookout {
namespace {

constexpr int kShiftSteps = 6;
constexpr double kShiftStepM = 0.6;
constexpr int kTurnSteps = 3;
constexpr double kTurnStepRad = Radians(2.5);
constexpr std::size_t kScoutLandmarks = 120;
constexpr float kScoutToleranceM = 0.3F;
constexpr std::size_t kFinalists = 12;
constexpr float kClearMarginVotes = 1.5F;
constexpr float kClearMarginShare = 0.04F;
constexpr double kDistinctM = 0.3;
constexpr double kFarFetchedM = 0.9;
constexpr double kWalkingMps = 2;
constexpr float kRivalShare = 0.6F;

struct Guess {
  PlanarPose shift;
  float votes = -1;
};

// Walls along the way fit both, so only what would notice the difference has a say.
bool CastsDoubt(const FoundShift& rival, const FoundShift& best, const Twist& expected) {
  const Eigen::Vector2f apart_m = (rival.shift.position_m - best.shift.position_m).cast<float>();
  if (apart_m.norm() < kDistinctM) return false;
  // A robot that is switched on between shelves is not doing 10 m/s or more.
  const bool is_slow =
      expected.head<2>().norm() < kWalkingMps && best.shift.position_m.norm() < kDistinctM / 2;
  if (is_slow && apart_m.norm() > kFarFetchedM) return false;
  return apart_m.dot(rival.alignment.shift_votes * apart_m) >
         kRivalShare * apart_m.dot(best.alignment.shift_votes * apart_m);
}

}  // namespace

FoundShift SearchMotion(const LandmarkMap& turn_before, std::span<const Landmark> landmarks,
                        const PlanarPose& expected, const Twist& twist, Instant time) {
  const auto settle = [&](const PlanarPose& start) {
    FoundShift found{.shift = start, .alignment = {}};
    for (const float tolerance_m : {0.3F, 0.3F, 0.2F, 0.1F, 0.05F, 0.05F}) {
      found.alignment = Align(turn_before, {expected * found.shift, twist, time}, landmarks, tolerance_m);
      const Eigen::Matrix3d damped =
          found.alignment.information.topLeftCorner<3, 3>() + Eigen::Matrix3d::Identity();
      const Eigen::Vector3d step = damped.ldlt().solve(found.alignment.pull.head<3>());
      found.shift = found.shift * PlanarPose{step.head<2>(), step.z()};
    }
    return found;
  };

  std::array<Guess, kFinalists> finalists{};
  const std::size_t stride = landmarks.size() / kScoutLandmarks + 1;
  for (int turn = -kTurnSteps; turn <= kTurnSteps; ++turn) {
    for (int x = -kShiftSteps; x <= kShiftSteps; ++x) {
      for (int y = -kShiftSteps; y <= kShiftSteps; ++y) {
        if (x * x + y * y > kShiftSteps * kShiftSteps) continue;
        const PlanarPose shift{kShiftStepM * Eigen::Vector2d(x, y), kTurnStepRad * turn};
        const float votes =
            CountVotes(turn_before, {expected * shift, twist, time}, landmarks, kScoutToleranceM, stride);
        Guess& weakest = *std::ranges::min_element(finalists, {}, &Guess::votes);
        if (votes > weakest.votes) weakest = {shift, votes};
      }
    }
  }

  std::array<FoundShift, kFinalists + 1> settled{settle({})};
  std::ranges::transform(finalists, settled.begin() + 1,
                         [&](const Guess& guess) { return settle(guess.shift); });
  const auto fixed_votes = [](const FoundShift& found) {
    return found.alignment.is_fixed ? found.alignment.votes : 0;
  };
  const float most_votes = fixed_votes(*std::ranges::max_element(settled, {}, fixed_votes));
  const auto is_contender = [&](const FoundShift& found) {
    return found.alignment.votes > most_votes * (1 - kClearMarginShare) - kClearMarginVotes;
  };
  // Of those that fit about as well as any, the first is the one that was expected.
  FoundShift best = *std::ranges::find_if(settled, is_contender);
  best.is_ambiguous = best.alignment.is_fixed && std::ranges::any_of(settled, [&](const FoundShift& rival) {
                        return CastsDoubt(rival, best, twist);
                      });
  return best;
}

}  // namespace lookout
