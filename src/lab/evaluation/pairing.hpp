#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>
#include <vector>

namespace lookout {

struct Pairing {
  Eigen::Index row = 0;
  Eigen::Index column = 0;
  float gain = 0;
};

// Those above 0.
std::vector<Pairing> PairsWithGain(const Eigen::MatrixXf& gains);

// For each row its column, one to one, for the greatest total gain. Only gains above 0 can be taken.
std::vector<std::optional<Eigen::Index>> BestPairs(const Eigen::MatrixXf& gains);
std::vector<std::optional<Eigen::Index>> BestPairs(std::size_t row_count, std::size_t column_count,
                                                   std::span<const Pairing> offers);

}  // namespace lookout
