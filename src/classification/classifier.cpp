#include "classification/classifier.hpp"

#include <utility>

#include "classification/features.hpp"
#include "classification/model.hpp"

namespace lookout {

bool MayHaveKind(const Cluster& cluster) {
  constexpr std::size_t kFewestPoints = 6;
  constexpr float kLowestTopM = 0.5F;      // The bumper of a car, when only one beam meets it.
  constexpr float kHighestTopM = 4.6F;     // A double-decker.
  constexpr float kHighestBottomM = 1.7F;  // Head and shoulders over a wall.
  constexpr float kLongestM = 19;          // An articulated bus.
  constexpr float kTallestRiderM = 2.3F;   // Anything taller is a vehicle,
  constexpr float kNarrowestTallM = 1.5F;  // and so at least this wide.

  const float top_m = cluster.top_m - cluster.ground_m;
  return cluster.points.size() >= kFewestPoints && top_m >= kLowestTopM && top_m <= kHighestTopM &&
         cluster.bottom_m - cluster.ground_m <= kHighestBottomM && cluster.box.length_m <= kLongestM &&
         (top_m <= kTallestRiderM || cluster.box.length_m >= kNarrowestTallM);
}

Classifier::Classifier(std::shared_ptr<const Model> model)
    : model_(model ? std::move(model) : BuiltInModel()) {}

KindProbabilities Classifier::Classify(const Cluster& cluster) const {
  if (!MayHaveKind(cluster)) return {1, 0, 0, 0};
  return model_->Predict(Describe(cluster));
}

}  // namespace lookout
