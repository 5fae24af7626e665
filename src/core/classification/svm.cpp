#include "core/classification/svm.hpp"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>

#include "core/classification/svm_kernels.hpp"

namespace lookout {
namespace {

// The probabilities that agree best with the contests' outcomes: the second method of Wu, Lin and Weng
// (2004), as in LIBSVM, but solved directly. They minimise p'Qp with a sum of 1, so they are in proportion to
// (Q + 11')^-1 1.
KindProbabilities Couple(std::span<const Svm::Contest> contests, std::span<const float> kernel_sums) {
  constexpr double kLeastChance = 1e-7;
  Eigen::Matrix4d disagreement = Eigen::Matrix4d::Zero();
  Eigen::Vector4d takes_part = Eigen::Vector4d::Zero();
  for (std::size_t i = 0; i < contests.size(); ++i) {
    const auto& [first, second, bias, slope, offset] = contests[i];
    const double decision = double{kernel_sums[i]} + bias;
    const double wins =
        std::clamp(1 / (1 + std::exp(slope * decision + offset)), kLeastChance, 1 - kLeastChance);
    Eigen::Vector4d residual = Eigen::Vector4d::Zero();
    residual[static_cast<int>(first)] = 1 - wins;
    residual[static_cast<int>(second)] = -wins;
    disagreement += residual * residual.transpose();
    takes_part[static_cast<int>(first)] = takes_part[static_cast<int>(second)] = 1;
  }
  disagreement += takes_part * takes_part.transpose();
  disagreement.diagonal().array() += 1e-12;  // Keeps it invertible when a kind takes no part.
  const Eigen::Vector4d odds = disagreement.llt().solve(takes_part).cwiseMax(0);
  const Eigen::Vector4f shares = (odds / odds.sum()).cast<float>();
  return {shares[0], shares[1], shares[2], shares[3]};
}

}  // namespace

std::size_t Svm::PlaceOf(std::size_t vector, std::size_t column) const {
  return (vector / kVectorsPerBlock * row_size() + column) * kVectorsPerBlock + vector % kVectorsPerBlock;
}

void Svm::AddSupportVector(std::span<const float> row) {
  // The rest of a block has no weight.
  if (vector_count_ % kVectorsPerBlock == 0) blocks_.resize(blocks_.size() + row_size() * kVectorsPerBlock);
  for (std::size_t column = 0; column < row_size(); ++column) {
    blocks_[PlaceOf(vector_count_, column)] = row[column];
  }
  ++vector_count_;
}

std::vector<float> Svm::SupportVector(std::size_t index) const {
  std::vector<float> row(row_size());
  for (std::size_t column = 0; column < row.size(); ++column) row[column] = blocks_[PlaceOf(index, column)];
  return row;
}

std::vector<std::uint16_t> Svm::FeaturesInUse() const {
  std::vector<std::uint16_t> features(parameters_.inputs.size());
  std::ranges::transform(parameters_.inputs, features.begin(), &Input::feature);
  return features;
}

KindProbabilities Svm::Predict(const Features& features) const {
  const auto& [inputs, gamma, contests] = parameters_;
  Features scaled;
  std::ranges::transform(inputs, scaled.begin(), [&](const Input& input) { return input.Of(features); });
  std::array<float, kMaxContests> sums{};
  SumKernels(std::span(scaled).first(inputs.size()), gamma, blocks_, std::span(sums).first(contests.size()));
  return Couple(contests, sums);
}

}  // namespace lookout
