#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

#include "core/prediction/footpaths.hpp"
#include "core/tracking/track_report.hpp"

namespace lookout {

constexpr int kPastStrides = 7;

// Somebody's way so far, in any frame that is fixed to the ground. A stride is the way made in one step of a
// path.
struct Walker {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  Eigen::Matrix<float, 2, kPastStrides> strides_m = decltype(strides_m)::Zero();  // The latest is last.
  Custom custom{};

  [[nodiscard]] Eigen::Vector2f stride_m() const { return strides_m.rightCols<1>(); }
};

// What pulls a walker off a straight line: how they have turned and slowed, their companions, whom they
// are about to meet, and the custom of the place. Each pull is a vector along and across their way.
struct Pulls {
  static constexpr int kCount = 11;
  static constexpr int kGates = 3;

  Eigen::Matrix2f into_world = Eigen::Matrix2f::Identity();
  Eigen::Matrix<float, kCount, 2> vectors = decltype(vectors)::Zero();
  // 1, how surely they walk, and how ragged their way is.
  Eigen::Matrix<float, 1, kGates> gates = decltype(gates)::Zero();

  // For one axis.
  [[nodiscard]] Eigen::Matrix<float, kCount * kGates, 1> Terms(int axis) const {
    return (vectors.col(axis) * gates).reshaped();
  }
};

// `crowd` may hold the walker too.
Pulls PullsOn(const Walker& walker, std::span<const Walker> crowd);

// By term: its part in the correction that grows with time and in that which grows with its square, first
// along the way and then across it. With all zero, the velocity is constant.
using PathWeights = Eigen::Matrix<float, Pulls::kCount * Pulls::kGates, 4>;

// From where constant velocity would lead, along and across the way, by step.
using PathOffsets = Eigen::Matrix<float, 2, kPathSteps>;

// The two shapes that a correction is made of.
const PathOffsets& CorrectionShapes();

PathOffsets Correct(const PathWeights& weights, const Pulls& pulls);

// What `lookout train prediction` made of two of the UCY recordings.
const PathWeights& BuiltInPathWeights();

std::vector<std::byte> SerialisePathWeights(const PathWeights& weights);
// Throws InputError.
PathWeights ParsePathWeights(std::span<const std::byte> bytes);

}  // namespace lookout
