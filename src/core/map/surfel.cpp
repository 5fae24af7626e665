#include "core/map/surfel.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <optional>

namespace lookout {
namespace {

constexpr float kRangeSigmaM = 0.015F;

float ThickestPlaneM(const Moments& moments) { return kRangeSigmaM + 0.02F * moments.size_m; }

// Few returns seem more confined than they are.
float VarianceAlong(const Eigen::Vector3f& direction, const Moments& moments) {
  const float thickest_m = ThickestPlaneM(moments);
  return (1 + 2 / moments.count) * std::max(direction.dot(moments.spread_m2 * direction), 0.0F) +
         2 * thickest_m * thickest_m / moments.count;
}

// Level, and square to the line of sight.
Eigen::Vector3f AcrossSight(const Moments& moments) {
  return Eigen::Vector3f(-moments.sight_m.y(), moments.sight_m.x(), 0).normalized();
}

struct Axes {
  explicit Axes(const Moments& moments) {
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver;
    solver.computeDirect(moments.spread_m2);
    const Eigen::Vector3f sigmas_m = solver.eigenvalues().cwiseMax(0).cwiseSqrt();
    shortest = solver.eigenvectors().col(0);
    longest = solver.eigenvectors().col(2);
    is_plane = sigmas_m[0] < ThickestPlaneM(moments) &&
               sigmas_m[1] > std::max(0.1F * moments.size_m, 4 * sigmas_m[0]);
  }

  Eigen::Vector3f shortest;
  Eigen::Vector3f longest;
  bool is_plane = false;
};

// Whether the returns end of themselves that way, and not at the voxel's faces. Evenly spread, they reach 1.7
// sigmas from their mean.
bool EndsWithin(const Eigen::Vector2f& direction, float variance_m2, const Moments& moments) {
  constexpr float kReachSigmas = 2.3F;
  const float reach_m = kReachSigmas * std::sqrt(std::max(variance_m2, 0.0F));
  return (moments.mean_m.head<2>().cwiseAbs() + reach_m * direction.cwiseAbs()).maxCoeff() <
         moments.size_m / 2;
}

}  // namespace

Surfel FloorSurfel(const Moments& moments) {
  constexpr float kSteepestCosine = 0.95F;
  const Axes axes(moments);
  if (axes.is_plane)
    return std::abs(axes.shortest.z()) > kSteepestCosine
               ? Surfel{axes.shortest, VarianceAlong(axes.shortest, moments)}
               : Surfel{};

  // One ring on the floor tells the height along it, and no more. It runs across the line of sight, as one on
  // the foot of a wall seldom does.
  const Eigen::Vector3f up = (Eigen::Vector3f::UnitZ() - axes.longest * axes.longest.z()).normalized();
  const bool is_ring = std::abs(axes.longest.dot(AcrossSight(moments))) > 0.9F &&
                       std::sqrt(up.dot(moments.spread_m2 * up)) < ThickestPlaneM(moments);
  return is_ring ? Surfel{up, VarianceAlong(up, moments)} : Surfel{};
}

Surfel SolidSurfel(const Moments& moments) {
  // One ring's returns lie in a plane through the sensor whatever they hit, so no such plane is believed.
  constexpr float kLeastOffsetM = 0.25F;
  constexpr float kLeastSine = 0.05F;
  const float range_m = moments.sight_m.norm();
  const Axes axes(moments);
  if (axes.is_plane &&
      std::abs(axes.shortest.dot(moments.sight_m)) > std::max(kLeastOffsetM, kLeastSine * range_m))
    return {axes.shortest, VarianceAlong(axes.shortest, moments)};

  // Anything else must stand up, as neither a ring nor a slope does.
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2f> level;
  level.computeDirect(moments.spread_m2.topLeftCorner<2, 2>());
  const Eigen::Vector2f leaning = level.eigenvectors().transpose() * moments.spread_m2.col(2).head<2>();
  const float upright_m2 =
      moments.spread_m2(2, 2) - (leaning.array().square() / (level.eigenvalues().array() + 1e-3F)).sum();
  constexpr float kLeastUprightShare = 0.08F;
  if (upright_m2 < std::pow(kLeastUprightShare * moments.size_m, 2.0F) ||
      !EndsWithin(level.eigenvectors().col(0), level.eigenvalues()[0], moments))
    return {};

  // One column of beams on a far wall has no width, and would pass for a post.
  const Eigen::Vector3f across = AcrossSight(moments);
  if (across.dot(moments.spread_m2 * across) < kRangeSigmaM * kRangeSigmaM) return {};
  const Eigen::Vector3f normal(level.eigenvectors()(0, 0), level.eigenvectors()(1, 0), 0);
  const bool is_lump = EndsWithin(level.eigenvectors().col(1), level.eigenvalues()[1], moments);
  return {normal, VarianceAlong(normal, moments),
          is_lump ? VarianceAlong(normal.cross(Eigen::Vector3f::UnitZ()), moments) : 0};
}

}  // namespace lookout
