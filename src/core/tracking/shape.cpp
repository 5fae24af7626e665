#include "core/tracking/shape.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

constexpr double kLocationSigmaM = 0.05;
constexpr double kLocationSigmaPerMetre = 0.002;  // Of range: about half the gap between two firings.
constexpr double kPieceSigmaM = 0.15;

// A detector's box is noisier than a cluster, and more so the more of it is guessed.
constexpr double kBoxNoise = 1.5;
constexpr double kBoxSigmaPerLength = 0.02;

// An edge that is further than this from where it was expected may be that of a shadow.
constexpr double kEdgeJumpM = 0.3;

// What has been seen beyond the size of a van is as likely two things as one, and is not held on to.
constexpr double kLongestRememberedM = 5.5;
constexpr double kWidestRememberedM = 2.1;
// Unless it has travelled as one: then it is a truck or a bus.
constexpr double kWidestTruckM = 2.6;
constexpr double kMostOfATruck = 0.8;
constexpr double kForgettingRate = 0.02;  // For each sighting.

constexpr double kSpeedThatShowsHeadingMps = 1.5;
constexpr double kShortCarLengthM = 3.8;
constexpr double kNarrowCarWidthM = 1.5;
constexpr double kWidestEndM = 2.2;

struct Offset {
  double value_m = 0;
  double sigma_m = 0;
};

// Along one axis, with the expected centre as origin.
Offset OffsetByEdges(double size_m, double seen_centre_m, double seen_size_m, double sensor_m) {
  const double missing_m = size_m - seen_size_m;
  const double side = sensor_m > seen_centre_m ? 1 : -1;
  const double by_near_edge_m = seen_centre_m - side * missing_m / 2;
  const double by_far_edge_m = seen_centre_m + side * missing_m / 2;

  // A face that is turned towards the sensor is sampled densely; the far edge is wherever the returns end.
  const bool faces_sensor = std::abs(sensor_m - seen_centre_m) > seen_size_m / 2;
  if (faces_sensor && std::abs(by_near_edge_m) < kEdgeJumpM) return {by_near_edge_m, 0};
  if (std::abs(missing_m) < kEdgeJumpM) return {faces_sensor ? by_near_edge_m : seen_centre_m, 0};

  // Both edges may be shadows, if what is seen fits between the expected ones with room to spare.
  const double least_m = std::abs(by_near_edge_m) < std::abs(by_far_edge_m) ? by_near_edge_m : by_far_edge_m;
  if (by_near_edge_m * by_far_edge_m < 0 && std::abs(least_m) > kEdgeJumpM) return {0, kEdgeJumpM};
  return {least_m, kEdgeJumpM / 3};
}

// Of the four directions of a rectangle's sides, the nearest to `axis`.
Eigen::Vector2d NearestSide(const Eigen::Vector2d& side, const Eigen::Vector2d& axis) {
  const Eigen::Vector2d local = IntoAxes(side, axis);
  if (std::abs(local.x()) >= std::abs(local.y())) return side * std::copysign(1, local.x());
  return OutOfAxes(side, {0, std::copysign(1, local.y())});
}

// A degree of error moves its ends by a hand's breadth, and a few metres of its side show its heading better.
Eigen::Vector2d AxisOfLongMover(const Eigen::Vector2d& known, const Sighting& sighting) {
  return sighting.box.length_m() > kShortCarLengthM ? NearestSide(sighting.box.axis, known) : known;
}

// Where the hidden rest of the obstacle lies: the box covers what is seen and keeps to the located centre.
Box Cover(const Box& seen, const Eigen::Vector2d& centre_m, const Eigen::Vector2d& size_m) {
  const Eigen::Vector2d slack_m = (size_m - seen.size_m) / 2;
  const Eigen::Vector2d offset_m = IntoAxes(seen.axis, centre_m - seen.centre_m);
  return {seen.centre_m + OutOfAxes(seen.axis, offset_m.cwiseMin(slack_m).cwiseMax(-slack_m)), seen.axis,
          size_m};
}

// Of a car that is followed or met, little but the near end is ever seen.
void Lengthen(Box& box, const Eigen::Vector2d& velocity_mps, const Eigen::Vector2d& sensor_m) {
  int along = 0;
  IntoAxes(box.axis, velocity_mps).cwiseAbs().maxCoeff(&along);
  const double missing_m = kShortCarLengthM - box.size_m[along];
  const double beyond_m = IntoAxes(box.axis, box.centre_m - sensor_m)[along];
  const double width_m = box.size_m[1 - along];
  if (missing_m <= 0 || width_m < kNarrowCarWidthM || std::abs(beyond_m) < kShortCarLengthM) return;
  box.size_m[along] += missing_m;
  box.centre_m += OutOfAxes(box.axis, Eigen::Vector2d::Unit(along)) * std::copysign(missing_m / 2, beyond_m);
}

}  // namespace

double LocationSigmaM(const Sighting& sighting) {
  const double range_m = (sighting.centroid_m - sighting.viewpoint.position_m).norm();
  return kLocationSigmaM + kLocationSigmaPerMetre * range_m;
}

Location Locate(const Box& expected, const Sighting& sighting) {
  const double sigma_m = LocationSigmaM(sighting) + (sighting.is_piece ? kPieceSigmaM : 0);
  if (sighting.is_box())
    return {sighting.centroid_m, kBoxNoise * (sigma_m + kBoxSigmaPerLength * sighting.box.length_m())};
  if (std::max(expected.length_m(), sighting.box.length_m()) < kCompactLengthM) {
    return {sighting.centroid_m, sigma_m + std::abs(expected.length_m() - sighting.box.length_m()) / 4};
  }

  const Box seen = BoxAround(sighting.outline, expected.axis);
  const Eigen::Vector2d centre_m = IntoAxes(expected.axis, seen.centre_m - expected.centre_m);
  const Eigen::Vector2d sensor_m = IntoAxes(expected.axis, sighting.viewpoint.position_m - expected.centre_m);
  const Offset along = OffsetByEdges(expected.size_m.x(), centre_m.x(), seen.size_m.x(), sensor_m.x());
  const Offset across = OffsetByEdges(expected.size_m.y(), centre_m.y(), seen.size_m.y(), sensor_m.y());
  return {expected.centre_m + OutOfAxes(expected.axis, {along.value_m, across.value_m}),
          sigma_m + std::max(along.sigma_m, across.sigma_m)};
}

bool IsLongMover(const Box& box, const Eigen::Vector2d& velocity_mps) {
  const Eigen::Vector2d speeds_mps = IntoAxes(box.LongAxis(), velocity_mps).cwiseAbs();
  return box.length_m() > kLongestRememberedM && box.length_m() <= kLongestTruckM &&
         speeds_mps.x() > 2 * speeds_mps.y();
}

Location LocateLongMover(const Box& expected, const Sighting& sighting) {
  const Eigen::Vector2d axis = AxisOfLongMover(expected.LongAxis(), sighting);
  const Box seen = BoxAround(sighting.outline, axis);
  const Offset along =
      OffsetByEdges(expected.length_m(), axis.dot(seen.centre_m - expected.centre_m), seen.size_m.x(),
                    axis.dot(sighting.viewpoint.position_m - expected.centre_m));
  return {expected.centre_m + along.value_m * axis, LocationSigmaM(sighting) + along.sigma_m};
}

Box Remember(const Box& known, const Sighting& sighting, const Eigen::Vector2d& velocity_mps) {
  // The more of it is visible, the better the fitted box shows its heading.
  const double visible = std::min(1.0, sighting.box.length_m() / std::max(known.length_m(), kCompactLengthM));
  Eigen::Vector2d axis = known.axis + visible * visible * NearestSide(sighting.box.axis, known.axis);
  if (velocity_mps.norm() > kSpeedThatShowsHeadingMps) {
    const double weight = sighting.box.length_m() < kShortCarLengthM ? 0.5 : 0.1;
    axis += weight * NearestSide(velocity_mps.normalized(), known.axis);
  }
  const bool is_long_mover = IsLongMover(known, velocity_mps);
  const Box seen =
      BoxAround(sighting.outline, is_long_mover ? AxisOfLongMover(known.axis, sighting) : axis.normalized());

  Eigen::Vector2d limit_m(kLongestRememberedM, kWidestRememberedM);
  if (is_long_mover) limit_m = {kLongestTruckM, kWidestTruckM};
  if (known.size_m.y() > known.size_m.x()) limit_m.reverseInPlace();
  // One piece of a truck says nothing against the rest.
  const bool forgets = !is_long_mover || seen.length_m() > kMostOfATruck * known.length_m();
  const Eigen::Vector2d kept_m =
      known.size_m + (forgets ? kForgettingRate : 0) * (seen.size_m - known.size_m);
  const Eigen::Vector2d size_m = kept_m.cwiseMin(limit_m).cwiseMax(seen.size_m);

  // It shrinks and grows on its far sides.
  const Eigen::Vector2d away =
      IntoAxes(seen.axis, known.centre_m - sighting.viewpoint.position_m).cwiseSign();
  const Eigen::Vector2d growth_m = away.cwiseProduct(size_m - known.size_m) / 2;
  Box box = Cover(seen, known.centre_m + OutOfAxes(seen.axis, growth_m), size_m);
  // Otherwise the next sighting, even if it were the same, would show a movement.
  box = Cover(seen, Locate(box, sighting).position_m, size_m);
  if (velocity_mps.norm() > kSpeedThatShowsHeadingMps)
    Lengthen(box, velocity_mps, sighting.viewpoint.position_m);
  return box;
}

Box Complete(const Box& seen, const Eigen::Vector2d& sensor_m) {
  if (seen.length_m() < kCompactLengthM) return seen;
  const Eigen::Vector2d beyond_m = IntoAxes(seen.axis, seen.centre_m - sensor_m);
  int along = 0;
  // A face that is no wider than a vehicle is its front or back.
  if (seen.size_m.maxCoeff(&along) < kWidestEndM) beyond_m.cwiseAbs().maxCoeff(&along);

  Box box = seen;
  for (int axis = 0; axis < 2; ++axis) {
    const double missing_m = (axis == along ? kShortCarLengthM : kNarrowCarWidthM) - seen.size_m[axis];
    // With the sensor between its two ends, neither is hidden behind the other.
    if (missing_m <= 0 || std::abs(beyond_m[axis]) < seen.size_m[axis] / 2) continue;
    box.size_m[axis] += missing_m;
    box.centre_m +=
        OutOfAxes(box.axis, Eigen::Vector2d::Unit(axis)) * std::copysign(missing_m / 2, beyond_m[axis]);
  }
  return box;
}

Box Blend(const Box& known, const Box& detected, double weight) {
  // A detector often takes the back for the front.
  const Eigen::Vector2d axis = detected.axis * std::copysign(1, detected.axis.dot(known.axis));
  return {known.centre_m, (known.axis + weight * (axis - known.axis)).normalized(),
          known.size_m + weight * (detected.size_m - known.size_m)};
}

Box VisibleBox(const Sighting& sighting) {
  Box box = sighting.box;
  if (box.length_m() < kCompactLengthM) box.centre_m = sighting.centroid_m;
  return box;
}

}  // namespace lookout
