#include "core/zones/swept_zone.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

// The polygon has a side for each of these directions, pushed out as far as anything reaches that way.
constexpr int kSweptSides = kMaxZoneCorners;
constexpr double kSweptSideRad = kFullTurn<double> / kSweptSides;
using SideNormals = Eigen::Matrix<double, kSweptSides, 2>;
using SideDistances = Eigen::Array<double, kSweptSides, 1>;

const SideNormals& SweptNormals() {
  static const SideNormals normals = [] {
    SideNormals all;
    for (int side = 0; side < kSweptSides; ++side)
      all.row(side) << std::cos(side * kSweptSideRad), std::sin(side * kSweptSideRad);
    return all;
  }();
  return normals;
}

// For how long the vehicle would have to keep `twist` to get as far as it does until it stands.
double SweepSeconds(const Stopping& stopping, const Twist& twist) {
  constexpr double kLongestWayM = 200;  // No lidar proves a zone clear so far out.
  const double speed_mps = twist.head<2>().norm();
  const double turn_radps = std::abs(twist.z());
  const double braking_s =
      std::max(speed_mps / stopping.braking_mps2, turn_radps / stopping.turn_braking_radps2);
  double sweep_s = stopping.reaction_s + braking_s / 2;
  if (speed_mps * sweep_s > kLongestWayM) sweep_s = kLongestWayM / speed_mps;
  if (turn_radps * sweep_s > kFullTurn<double>) sweep_s = kFullTurn<double> / turn_radps;
  return sweep_s;
}

void PushSidesOut(const Stopping& stopping, const Twist& twist, SideDistances& distances_m) {
  constexpr double kLongestStepRad = 0.1;
  const double sweep_s = SweepSeconds(stopping, twist);
  const int steps = 1 + static_cast<int>(std::abs(twist.z()) * sweep_s / kLongestStepRad);
  const double step_s = sweep_s / steps;
  const double step_rad = twist.z() * step_s;
  const Eigen::Matrix2d turn = Eigen::Rotation2Dd(step_rad).toRotationMatrix();
  const double chord_share = step_rad == 0 ? 1 : std::sin(step_rad / 2) / (step_rad / 2);
  const Eigen::Vector2d chord_m = Eigen::Rotation2Dd(step_rad / 2) * (chord_share * step_s * twist.head<2>());

  for (const Eigen::Vector2f& corner : stopping.outline) {
    Eigen::Vector2d place_m = corner.cast<double>();
    // Between two steps, the corner's arc bulges out of its chord by no more than this.
    const double bulge_m = VelocityAt(twist, place_m).norm() * step_s * std::abs(step_rad) / 8;
    for (int step = 0; step <= steps; ++step, place_m = turn * place_m + chord_m)
      distances_m = distances_m.max((SweptNormals() * place_m).array() + bulge_m);
  }
}

}  // namespace

ZoneCorners SweptCorners(const Stopping& stopping, const Twist& measured, const Twist& commanded) {
  SideDistances distances_m = SideDistances::Constant(std::numeric_limits<double>::lowest());
  for (const Twist& speed : {measured, commanded}) {
    for (const double turn_radps : {measured.z(), commanded.z()})
      PushSidesOut(stopping, {speed.x(), speed.y(), turn_radps}, distances_m);
  }
  distances_m += stopping.margin_m;

  ZoneCorners corners;
  for (int side = 0; side < kSweptSides; ++side) {
    const Eigen::Vector2d normal = SweptNormals().row(side);
    const double along_m =
        (distances_m[(side + 1) % kSweptSides] - distances_m[side] * std::cos(kSweptSideRad)) /
        std::sin(kSweptSideRad);
    corners.emplace_back(
        (distances_m[side] * normal + along_m * Eigen::Vector2d(-normal.y(), normal.x())).cast<float>());
  }
  return corners;
}

}  // namespace lookout
