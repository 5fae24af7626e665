#include "core/tracking/registration.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>

namespace lookout {
namespace {

constexpr int kTangents = 9;
constexpr int kRegistrationRounds = 5;
constexpr double kTangentNoiseM = 0.1;  // Another ring or firing may give the outermost return.
constexpr double kFittedSigmaM = 0.045;
constexpr double kLeastAgreement = 0.2;

using Tangents = Eigen::Matrix<double, kTangents, 1>;

// From one edge of the silhouette to the other; x points at the sensor.
const Eigen::Matrix<double, kTangents, 2> kTangentNormals = [] {
  const Tangents angles_rad = Tangents::LinSpaced(Radians(-90.0), Radians(90.0));
  Eigen::Matrix<double, kTangents, 2> normals;
  normals << angles_rad.array().cos(), angles_rad.array().sin();
  return normals;
}();

Tangents TangentsOf(const Outline& outline, const Eigen::Vector2d& origin_m, const Eigen::Vector2d& axis) {
  Tangents reach_m = Tangents::Constant(-std::numeric_limits<double>::infinity());
  for (const Eigen::Vector2d& corner_m : outline) {
    reach_m = reach_m.cwiseMax(kTangentNormals * IntoAxes(axis, corner_m - origin_m));
  }
  return reach_m;
}

}  // namespace

std::optional<Location> Register(const Outline& expected, const Location& centre, const Sighting& sighting) {
  const Eigen::Vector2d axis = (sighting.viewpoint.position_m - sighting.centroid_m).normalized();
  const Tangents gaps_m = TangentsOf(sighting.outline, sighting.centroid_m, axis) -
                          TangentsOf(expected, sighting.centroid_m, axis);

  // Tangents that touch the edge of a shadow disagree with the rest, and lose their weight round by round.
  Eigen::Vector2d offset_m = Eigen::Vector2d::Zero();
  Eigen::Matrix2d information;
  double scale_m = centre.sigma_m;
  for (int round = 0; round < kRegistrationRounds; ++round, scale_m /= 2) {
    const Tangents errors = (gaps_m - kTangentNormals * offset_m) / std::max(scale_m, kTangentNoiseM);
    const Tangents weights = (1 + errors.array().square()).inverse();
    const Eigen::Matrix<double, 2, kTangents> weighted = kTangentNormals.transpose() * weights.asDiagonal();
    information = weighted * kTangentNormals;
    const double prior = std::pow(kFittedSigmaM / centre.sigma_m, 2);
    offset_m = (information + prior * Eigen::Matrix2d::Identity()).inverse() * weighted * gaps_m;
  }
  // The share of the tangents that bear it out, along the line of sight or across, whichever is less.
  const double agreement = information.diagonal().minCoeff() / (kTangents / 2.0);
  if (agreement < kLeastAgreement) return std::nullopt;
  return Location{centre.position_m + OutOfAxes(axis, offset_m),
                  LocationSigmaM(sighting) / std::sqrt(agreement)};
}

}  // namespace lookout
