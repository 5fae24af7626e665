#include "motion/motion_search.hpp"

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
constexpr std::size_t kFinalists = 8;
constexpr float kClearMarginVotes = 1.5F;
constexpr float kClearMarginShare = 1.1F;

struct Guess {
  PlanarPose shift;
  float votes = -1;
};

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

  FoundShift best = settle({});
  float to_beat = best.alignment.votes * kClearMarginShare + kClearMarginVotes;
  for (const Guess& guess : finalists) {
    const FoundShift rival = settle(guess.shift);
    if (!rival.alignment.is_fixed || rival.alignment.votes <= to_beat) continue;
    best = rival;
    to_beat = rival.alignment.votes;
  }
  return best;
}

}  // namespace lookout
