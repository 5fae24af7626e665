#pragma once

#include <cstdint>
#include <span>

#include "core/prediction/path_model.hpp"

namespace lookout {

// A stretch of a track, which labels itself: what pulled at its start, and where it then went.
struct Walk {
  std::uint64_t track = 0;
  Pulls pulls{};
  PathOffsets truth_m = PathOffsets::Zero();
};

// By step.
Eigen::Array<float, 1, kPathSteps> ErrorsOf(const PathWeights& weights, const Walk& walk);
double MeanError(const PathWeights& weights, std::span<const Walk> walks);

// The weights of least mean error, held towards `prior` where the walks say little.
PathWeights FitPathWeights(std::span<const Walk> walks, const PathWeights& prior);

}  // namespace lookout
