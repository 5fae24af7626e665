#include "lab/evaluation/pairing.hpp"

#include <algorithm>

#include "core/tracking/assignment.hpp"

namespace lookout {

std::vector<Pairing> PairsWithGain(const Eigen::MatrixXf& gains) {
  std::vector<Pairing> offers;
  for (Eigen::Index column = 0; column < gains.cols(); ++column) {
    for (Eigen::Index row = 0; row < gains.rows(); ++row) {
      if (gains(row, column) > 0) offers.push_back({row, column, gains(row, column)});
    }
  }
  return offers;
}

std::vector<std::optional<Eigen::Index>> BestPairs(const Eigen::MatrixXf& gains) {
  return BestPairs(gains.rows(), gains.cols(), PairsWithGain(gains));
}

std::vector<std::optional<Eigen::Index>> BestPairs(std::size_t row_count, std::size_t column_count,
                                                   std::span<const Pairing> offers) {
  Assignment assignment(std::max(row_count, column_count));
  assignment.Reset(column_count);
  for (const auto& [row, column, gain] : offers) {
    if (gain > 0) assignment.Offer(row, column, gain);
  }
  assignment.Solve();
  std::vector<std::optional<Eigen::Index>> columns(row_count);
  for (std::size_t row = 0; row < columns.size(); ++row) columns[row] = assignment.ColumnOf(row);
  return columns;
}

}  // namespace lookout
