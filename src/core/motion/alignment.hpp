#pragma once

#include <Eigen/Core>
#include <span>

#include "core/motion/landmark_map.hpp"

namespace lookout {

// A step of the vehicle's pose along its own axes (x, y, heading), then a change of its twist.
using MotionStep = Eigen::Matrix<double, 6, 1>;
using MotionMatrix = Eigen::Matrix<double, 6, 6>;

// How well landmarks fit the map under one placement, and the normal equations for a better one. Whatever
// lies much farther than the tolerance from its match is taken to have moved, and has no say.
struct Alignment {
  // Only for the directions that are fixed: in the others there is nothing but noise to follow.
  MotionMatrix information = MotionMatrix::Zero();
  MotionStep pull = MotionStep::Zero();

  float votes = 0;         // Of the landmarks that fit.
  double least_share = 0;  // That those have of all votes, in the direction where it is least.
  Eigen::Matrix2f shift_votes =
      Eigen::Matrix2f::Zero();  // Those that would notice a shift, by its direction.
  bool is_fixed = false;        // Those that fit leave no direction free.
  bool is_fixable = false;      // All of them together would leave none free, with room to spare.
};

Alignment Align(const LandmarkMap& map, const Placement& placement, std::span<const Landmark> landmarks,
                float tolerance_m);

// `Align(...).votes`, of every `stride`th landmark.
float CountVotes(const LandmarkMap& map, const Placement& placement, std::span<const Landmark> landmarks,
                 float tolerance_m, std::size_t stride);

}  // namespace lookout
