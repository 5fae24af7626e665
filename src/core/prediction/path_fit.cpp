#include "core/prediction/path_fit.hpp"

#include <Eigen/Cholesky>

namespace lookout {

Eigen::Array<float, 1, kPathSteps> ErrorsOf(const PathWeights& weights, const Walk& walk) {
  return (Correct(weights, walk.pulls) - walk.truth_m).colwise().norm();
}

double MeanError(const PathWeights& weights, std::span<const Walk> walks) {
  double sum_m = 0;
  for (const Walk& walk : walks) sum_m += ErrorsOf(weights, walk).mean();
  return sum_m / static_cast<double>(walks.size());
}

// Least squares, weighted anew in each round so that it is the distances that are summed and not their
// squares. A few who turn round must not bend everybody's path.
PathWeights FitPathWeights(std::span<const Walk> walks, const PathWeights& prior) {
  constexpr int kRounds = 8;
  constexpr float kStiffness = 200;
  constexpr float kNegligibleM = 0.03F;
  constexpr Eigen::Index kTerms = PathWeights::RowsAtCompileTime;
  const PathOffsets& shapes = CorrectionShapes();
  PathWeights weights = prior;
  for (int round = 0; round < kRounds; ++round) {
    PathWeights next;
    for (Eigen::Index axis = 0; axis < 2; ++axis) {
      Eigen::MatrixXf normal = kStiffness * Eigen::MatrixXf::Identity(2 * kTerms, 2 * kTerms);
      Eigen::VectorXf right = kStiffness * prior.middleCols<2>(2 * axis).reshaped();
      for (const Walk& walk : walks) {
        const PathOffsets weighted = shapes.array().rowwise() / (ErrorsOf(weights, walk) + kNegligibleM);
        const Eigen::Matrix2f overlaps = weighted.lazyProduct(shapes.transpose());
        const Eigen::Matrix<float, kTerms, 1> terms = walk.pulls.Terms(static_cast<int>(axis));
        const Eigen::Matrix<float, kTerms, kTerms> square = terms.lazyProduct(terms.transpose());
        for (Eigen::Index i = 0; i < 2; ++i) {
          right.segment<kTerms>(i * kTerms) += weighted.row(i).dot(walk.truth_m.row(axis)) * terms;
          for (Eigen::Index j = 0; j <= i; ++j)
            normal.block<kTerms, kTerms>(i * kTerms, j * kTerms) += overlaps(i, j) * square;
        }
      }
      next.middleCols<2>(2 * axis).reshaped() = normal.ldlt().solve(right).eval();
    }
    weights = next;
  }
  return weights;
}

}  // namespace lookout
