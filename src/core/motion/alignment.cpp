#include "core/motion/alignment.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

// More than two posts or two vehicles, which may be moving; less than one long wall.
constexpr double kVotesToFix = 2.1;
constexpr double kShortestLeverM = 0.5;
constexpr float kLandmarkNoiseM = 0.04F;
constexpr float kNoiseDoublesAtM = 25;
constexpr float kNoiseDoublesAfterS = 0.06F;

// Errors grow with range, because a small turn moves far things a long way; and more so with age, because
// the rate of turn is not quite steady.
float Coarseness(const Placement& placement, const Landmark& landmark) {
  const float age = placement.SecondsAfter(landmark) / kNoiseDoublesAfterS;
  return 1 + (1 + age * age) * landmark.place_m.norm() / kNoiseDoublesAtM;
}

// From the landmark to its match, as far as that is known: for a wall, only across it.
Eigen::Vector2f Misfit(const PlacedLandmark& seen, const PlacedLandmark& match, bool is_post) {
  const Eigen::Vector2f offset_m = match.place_m - seen.place_m;
  return is_post ? offset_m : Eigen::Vector2f(match.normal * match.normal.dot(offset_m));
}

// Geman and McClure's weight: 1 for a perfect fit, a quarter at the tolerance.
float Agreement(const Eigen::Vector2f& misfit_m, float tolerance_m) {
  const float root = 1 / (1 + misfit_m.squaredNorm() / (tolerance_m * tolerance_m));
  return root * root;
}

// Each way in which the landmark can be off: a unit vector, and what a step of the pose does along it.
template <typename Visit>
void ForEachWay(const Placement& placement, const PlacedLandmark& seen, const Eigen::Vector2f& normal,
                Visit visit) {
  const auto along = [&](const Eigen::Vector2f& way) {
    const Eigen::Vector2f own = placement.rotation().transpose() * way;
    visit(way, Eigen::Vector3f(own.x(), own.y(), Cross(seen.place_m - placement.vehicle_m(), way)));
  };
  if (normal.x() != 0 || normal.y() != 0) return along(normal);
  along(Eigen::Vector2f::UnitX());
  along(Eigen::Vector2f::UnitY());
}

}  // namespace

Alignment Align(const LandmarkMap& map, const Placement& placement, std::span<const Landmark> landmarks,
                float tolerance_m) {
  Alignment alignment;
  Eigen::Matrix3f fitting = Eigen::Matrix3f::Zero();
  Eigen::Matrix3f all = Eigen::Matrix3f::Zero();
  Eigen::Matrix3f displacement = Eigen::Matrix3f::Zero();
  for (const Landmark& landmark : landmarks) {
    const PlacedLandmark seen = placement(landmark);
    ForEachWay(placement, seen, Eigen::Vector2f::Zero(),
               [&](const Eigen::Vector2f&, const Eigen::Vector3f& effect) {
                 displacement += landmark.vote * effect * effect.transpose();
               });
    ForEachWay(placement, seen, seen.normal, [&](const Eigen::Vector2f&, const Eigen::Vector3f& effect) {
      all += landmark.vote * effect * effect.transpose();
    });
    const std::optional<PlacedLandmark> match = map.Match(placement, seen);
    if (!match) continue;

    const Eigen::Vector2f misfit_m = Misfit(seen, *match, landmark.is_post());
    const float coarseness = Coarseness(placement, landmark);
    const float agreement = Agreement(misfit_m, tolerance_m * coarseness);
    const float noise_m = kLandmarkNoiseM * coarseness;
    const double weight = agreement * std::sqrt(landmark.vote) / (noise_m * noise_m);
    alignment.votes += landmark.vote * agreement;
    ForEachWay(placement, seen, match->normal,
               [&](const Eigen::Vector2f& way, const Eigen::Vector3f& effect) {
                 fitting += landmark.vote * agreement * effect * effect.transpose();
                 MotionStep row;
                 row << effect.cast<double>(), placement.SecondsAfter(landmark) * effect.cast<double>();
                 alignment.information += weight * row * row.transpose();
                 alignment.pull += weight * way.dot(misfit_m) * row;
               });
  }
  if (landmarks.empty()) return alignment;
  alignment.shift_votes = fitting.topLeftCorner<2, 2>();

  // Each motion is scaled so that it moves the landmarks by a metre on average. What is left of `fitting`
  // along it is then the number of votes that would notice it.
  Eigen::Matrix3d per_vote = displacement.cast<double>() / displacement(0, 0);
  per_vote(2, 2) += kShortestLeverM * kShortestLeverM;
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> ways(per_vote);
  const Eigen::Matrix3d to_metres = ways.operatorInverseSqrt();
  ways.computeDirect(to_metres * all.cast<double>() * to_metres, Eigen::EigenvaluesOnly);
  alignment.is_fixable = ways.eigenvalues()[0] > 1.5 * kVotesToFix;
  ways.computeDirect(to_metres * fitting.cast<double>() * to_metres);
  alignment.is_fixed = ways.eigenvalues()[0] > kVotesToFix;
  if (alignment.is_fixed) {
    const Eigen::Matrix3d whiten = to_metres * ways.operatorInverseSqrt();
    ways.computeDirect(whiten.transpose() * all.cast<double>() * whiten, Eigen::EigenvaluesOnly);
    alignment.least_share = 1 / ways.eigenvalues()[2];
    return alignment;
  }

  const Eigen::Vector3d fixed = (ways.eigenvalues().array() > kVotesToFix).cast<double>();
  MotionMatrix keep = MotionMatrix::Zero();
  keep.topLeftCorner<3, 3>() = keep.bottomRightCorner<3, 3>() = to_metres.inverse() * ways.eigenvectors() *
                                                                fixed.asDiagonal() *
                                                                ways.eigenvectors().transpose() * to_metres;
  alignment.information = keep * alignment.information * keep.transpose();
  alignment.pull = keep * alignment.pull;
  return alignment;
}

float CountVotes(const LandmarkMap& map, const Placement& placement, std::span<const Landmark> landmarks,
                 float tolerance_m, std::size_t stride) {
  float votes = 0;
  for (std::size_t i = 0; i < landmarks.size(); i += stride) {
    const Landmark& landmark = landmarks[i];
    const PlacedLandmark seen = placement(landmark);
    if (const std::optional<PlacedLandmark> match = map.Match(placement, seen)) {
      votes += landmark.vote * Agreement(Misfit(seen, *match, landmark.is_post()),
                                         tolerance_m * Coarseness(placement, landmark));
    }
  }
  return votes;
}

}  // namespace lookout
