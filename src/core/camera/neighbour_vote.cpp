#include "core/camera/neighbour_vote.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <utility>

namespace lookout {

NeighbourVote::NeighbourVote(Eigen::ArrayXXf examples, Eigen::Index smoky_count)
    : examples_(std::move(examples)), smoky_count_(smoky_count), weights_(examples_.cols()) {
  constexpr float kLeastVariance = 1e-6F;
  for (Eigen::Index i = 0; i < examples_.cols(); ++i) {
    const float variance = (examples_.col(i) - examples_.col(i).mean()).square().mean();
    weights_[i] = variance > kLeastVariance ? 1 / variance : 0;
  }
}

bool NeighbourVote::IsSmoke(const Eigen::Ref<const Eigen::ArrayXf>& features) const {
  Eigen::Array<float, Eigen::Dynamic, 1, 0, kMostExamples> distances;
  distances.setZero(examples_.rows());
  for (Eigen::Index i = 0; i < examples_.cols(); ++i) {
    distances += (examples_.col(i) - features[i]).square() * weights_[i];
  }
  // Smoke has half the votes unless more than half are nearer than the last that it needs.
  std::array<float, kNeighbours / 2> nearest_smoky{};
  nearest_smoky.fill(std::numeric_limits<float>::infinity());
  std::ranges::partial_sort_copy(std::span(distances.data(), smoky_count_), nearest_smoky);
  return (distances.tail(distances.size() - smoky_count_) < nearest_smoky.back()).count() <= kNeighbours / 2;
}

void NeighbourVote::AppendTo(std::vector<std::byte>& bytes) const {
  AppendBytes(bytes, static_cast<std::uint16_t>(examples_.rows()));
  AppendBytes(bytes, static_cast<std::uint16_t>(smoky_count_));
  for (const float value : examples_.reshaped()) AppendBytes(bytes, value);
}

NeighbourVote NeighbourVote::Read(ModelReader& reader, Eigen::Index feature_count) {
  const auto count = reader.Read<std::uint16_t>();
  const auto smoky_count = reader.Read<std::uint16_t>();
  RequireIntact(count >= kNeighbours && count <= kMostExamples && smoky_count <= count,
                "it has too few examples, or too many");
  Eigen::ArrayXXf examples(count, feature_count);
  for (float& value : examples.reshaped()) value = reader.ReadNumber();
  return {std::move(examples), smoky_count};
}

}  // namespace lookout
