#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "core/base/model_bytes.hpp"

namespace lookout {

// Tells smoke from clear air by the k nearest examples. Distances are Euclidean, in standard deviations of
// the examples' features.
class NeighbourVote {
 public:
  static constexpr int kNeighbours = 20;
  static constexpr int kMostExamples = 8192;

  // A row for each example: from kNeighbours to kMostExamples in all. The first `smoky_count` show smoke.
  NeighbourVote(Eigen::ArrayXXf examples, Eigen::Index smoky_count);

  // A tie counts as smoke.
  [[nodiscard]] bool IsSmoke(const Eigen::Ref<const Eigen::ArrayXf>& features) const;

  void AppendTo(std::vector<std::byte>& bytes) const;
  static NeighbourVote Read(ModelReader& reader, Eigen::Index feature_count);

 private:
  Eigen::ArrayXXf examples_;
  Eigen::Index smoky_count_;
  Eigen::ArrayXf weights_;  // One over each feature's variance.
};

}  // namespace lookout
