#pragma once

#include <Eigen/Core>

#include "core/tracking/outline.hpp"
#include "core/tracking/sighting.hpp"

namespace lookout {

// A person in full stride is no longer than this.
constexpr double kCompactLengthM = 1.3;

// Nor is a bicycle longer than this.
constexpr double kShortestVehicleM = 2.3;

// Nor a truck with its trailer longer than this.
constexpr double kLongestTruckM = 19;

struct Location {
  Eigen::Vector2d position_m;
  double sigma_m = 0;
};

// How well a clean view places something at that range.
double LocationSigmaM(const Sighting& sighting);

// Where a sighting puts the centre of an obstacle that was expected to fill `expected`. A compact one is
// placed by its centroid. The centroid of a larger one wanders with the view, so that is placed by its edges.
Location Locate(const Box& expected, const Sighting& sighting);

// A truck or a bus under way, which is cut into pieces as it passes. What stands has a velocity of zero.
bool IsLongMover(const Box& box, const Eigen::Vector2d& velocity_mps);

// As `Locate`, for a sighting of any part of it.
Location LocateLongMover(const Box& expected, const Sighting& sighting);

// The box of a rigid body that filled `known` and may now be only partly visible. Travel shows its heading.
Box Remember(const Box& known, const Sighting& sighting, const Eigen::Vector2d& velocity_mps);

// The box of a vehicle of which `seen` is all that is known: no smaller than a small car, with the rest
// behind it. Too little to tell its heading is left as it is.
Box Complete(const Box& seen, const Eigen::Vector2d& sensor_m);

// The size and heading of `known`, moved by the share `weight` towards those of a detector's box.
Box Blend(const Box& known, const Box& detected, double weight);

// The box of anything else: what is visible now, around the point that `Locate` follows.
Box VisibleBox(const Sighting& sighting);

}  // namespace lookout
