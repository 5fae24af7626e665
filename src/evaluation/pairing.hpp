#pragma once

#include <Eigen/Core>
#include <optional>
#include <vector>

namespace lookout {

// For each row its column, one to one, for the greatest total gain. Only gains above 0 can be taken.
std::vector<std::optional<Eigen::Index>> BestPairs(const Eigen::MatrixXf& gains);

}  // namespace lookout
