#include "evaluation/pairing.hpp"

#include <algorithm>

#include "tracking/assignment.hpp"

namespace lookout {

std::vector<std::optional<Eigen::Index>> BestPairs(const Eigen::MatrixXf& gains) {
  Assignment assignment(std::max(gains.rows(), gains.cols()));
  assignment.Reset(gains.rows(), gains.cols());
  for (Eigen::Index column = 0; column < gains.cols(); ++column) {
    for (Eigen::Index row = 0; row < gains.rows(); ++row) {
      if (gains(row, column) > 0) assignment.Offer(row, column, gains(row, column));
    }
  }
  assignment.Solve();
  std::vector<std::optional<Eigen::Index>> columns(gains.rows());
  for (std::size_t row = 0; row < columns.size(); ++row) columns[row] = assignment.ColumnOf(row);
  return columns;
}

}  // namespace lookout
