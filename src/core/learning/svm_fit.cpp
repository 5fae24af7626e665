#include "core/learning/svm_fit.hpp"

#include <algorithm>
#include <array>

namespace lookout {
namespace {

constexpr double kSvmCost = 8;
constexpr double kGammaTimesInputs = 4;

// Each feature's range leaves out a hundredth at either end, or one wall would squeeze all people together.
std::vector<Svm::Input> ScaledInputs(std::span<const Sample> samples, std::span<const FeatureGroup> groups) {
  constexpr float kNegligibleRange = 1e-6F;
  std::vector<Svm::Input> inputs;
  std::vector<float> values(samples.size());
  for (std::uint16_t feature = 0; feature < kFeatureCount; ++feature) {
    const auto holds_it = [&](const FeatureGroup& group) {
      return feature >= group.first && feature < group.first + group.size;
    };
    if (std::ranges::none_of(groups, holds_it)) continue;
    std::ranges::transform(samples, values.begin(),
                           [&](const Sample& sample) { return sample.features[feature]; });
    std::ranges::sort(values);
    const float least = values[values.size() / 100];
    const float range = values[values.size() - 1 - values.size() / 100] - least;
    inputs.push_back({feature, least + range / 2, range > kNegligibleRange ? 2 / range : 0});
  }
  return inputs;
}

}  // namespace

SvmFit::SvmFit(std::span<const Sample> samples, std::span<const FeatureGroup> groups, unsigned seed)
    : inputs_(ScaledInputs(samples, groups)),
      model_(nullptr, [](svm_model* model) { svm_free_and_destroy_model(&model); }) {
  std::vector<double> labels;
  std::vector<svm_node*> rows;
  for (const Sample& sample : samples) {
    labels.push_back(static_cast<int>(sample.kind));
    rows.push_back(rows_.emplace_back(RowOf(sample.features)).data());
  }
  const svm_problem problem{static_cast<int>(samples.size()), labels.data(), rows.data()};
  svm_parameter parameter{};
  parameter.svm_type = C_SVC;
  parameter.kernel_type = RBF;
  parameter.gamma = kGammaTimesInputs / static_cast<double>(inputs_.size());
  parameter.C = kSvmCost;
  parameter.cache_size = 24;  // Megabytes.
  parameter.eps = 1e-3;
  parameter.shrinking = 1;
  parameter.probability = 1;
  svm_set_print_string_function([](const char* /*text*/) {});
  std::srand(seed);
  model_.reset(svm_train(&problem, &parameter));
}

std::vector<svm_node> SvmFit::RowOf(const Features& features) const {
  std::vector<svm_node> row;
  row.reserve(inputs_.size() + 1);
  for (const Svm::Input& input : inputs_) row.push_back({input.feature + 1, input.Of(features)});
  row.push_back({-1, 0});
  return row;
}

Svm SvmFit::ToSvm() const {
  const svm_model& model = *model_;
  Svm::Parameters parameters{inputs_, static_cast<float>(model.param.gamma), {}};
  std::vector<std::pair<int, int>> pairs;  // Of LIBSVM's classes, in its order.
  for (int first = 0; first < model.nr_class; ++first) {
    for (int second = first + 1; second < model.nr_class; ++second) {
      const std::size_t at = pairs.size();
      parameters.contests.push_back({static_cast<Kind>(model.label[first]),
                                     static_cast<Kind>(model.label[second]),
                                     static_cast<float>(-model.rho[at]), static_cast<float>(model.probA[at]),
                                     static_cast<float>(model.probB[at])});
      pairs.emplace_back(first, second);
    }
  }

  // The vectors come class by class, and each has a coefficient against every class but its own.
  Svm svm(std::move(parameters));
  for (int own = 0, vector = 0; own < model.nr_class; ++own) {
    for (const int end = vector + model.nSV[own]; vector < end; ++vector) {
      std::vector<float> row;
      for (const svm_node& node : std::span(model.SV[vector], inputs_.size())) {
        row.push_back(static_cast<float>(node.value));
      }
      for (const auto& [first, second] : pairs) {
        const double* const weights = model.sv_coef[own == first ? second - 1 : first];
        row.push_back(own == first || own == second ? static_cast<float>(weights[vector]) : 0);
      }
      svm.AddSupportVector(row);
    }
  }
  return svm;
}

KindProbabilities SvmFit::Predict(const Features& features) const {
  std::array<double, kKindCount> by_class{};
  svm_predict_probability(model_.get(), RowOf(features).data(), by_class.data());
  KindProbabilities probabilities{};
  for (int i = 0; i < model_->nr_class; ++i)
    probabilities[model_->label[i]] = static_cast<float>(by_class[i]);
  return probabilities;
}

}  // namespace lookout
