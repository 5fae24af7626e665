#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/kind.hpp"
#include "core/classification/features.hpp"

namespace lookout {

// A trained support vector machine with the kernel exp(-gamma |x - v|^2), laid out for prediction.
class Svm {
 public:
  static constexpr std::size_t kMaxContests = kKindCount * (kKindCount - 1) / 2;

  // A feature, brought to between -1 and 1.
  struct Input {
    std::uint16_t feature = 0;
    float centre = 0;
    float scale = 0;

    [[nodiscard]] float Of(const Features& features) const {
      return std::clamp((features[feature] - centre) * scale, -1.0F, 1.0F);
    }
  };

  // One kind against another. With f the weighted sum of the kernels plus the bias, the first wins with the
  // probability 1 / (1 + exp(slope f + offset)) (Platt, 1999).
  struct Contest {
    Kind first = Kind::kUnknown;
    Kind second = Kind::kUnknown;
    float bias = 0;
    float platt_slope = 0;
    float platt_offset = 0;
  };

  struct Parameters {
    std::vector<Input> inputs;  // At most kFeatureCount.
    float gamma = 0;
    std::vector<Contest> contests;  // From 1 to kMaxContests.
  };

  explicit Svm(Parameters parameters) : parameters_(std::move(parameters)) {}

  // A row is a value for each input, and then a weight in each contest.
  void AddSupportVector(std::span<const float> row);
  [[nodiscard]] std::vector<float> SupportVector(std::size_t index) const;

  // A kind that is in no contest gets 0.
  [[nodiscard]] KindProbabilities Predict(const Features& features) const;

  // In the order of the inputs.
  [[nodiscard]] std::vector<std::uint16_t> FeaturesInUse() const;

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] std::size_t vector_count() const { return vector_count_; }
  [[nodiscard]] std::size_t row_size() const {
    return parameters_.inputs.size() + parameters_.contests.size();
  }

 private:
  [[nodiscard]] std::size_t PlaceOf(std::size_t vector, std::size_t column) const;

  Parameters parameters_;
  std::size_t vector_count_ = 0;
  std::vector<float> blocks_;
};

}  // namespace lookout
