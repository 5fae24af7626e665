#include "core/classification/classifier.hpp"

#include <utility>

#include "core/classification/features.hpp"
#include "core/classification/model.hpp"

namespace lookout {

bool MayHaveKind(const Cluster& cluster) {
  constexpr std::size_t kFewestPoints = 8;
  constexpr float kHighestBottomM = 1.5F;  // Head and shoulders over a wall.
  constexpr float kNarrowestVehicleM = 1.2F;

  const float top_m = cluster.top_m - cluster.ground_m;
  if (cluster.points.size() < kFewestPoints || cluster.bottom_m - cluster.ground_m > kHighestBottomM)
    return false;
  if (cluster.box.length_m < kNarrowestVehicleM) {
    // From a toddler to a tall rider; and one ring of a person is like one ring of anything.
    return top_m >= 0.7F && top_m <= 2.3F && cluster.top_m - cluster.bottom_m >= 0.25F;
  }
  // From a bumper that one beam meets to a double-decker, and no longer than an articulated bus.
  return top_m >= 0.5F && top_m <= 4.6F && cluster.box.length_m <= 19;
}

Classifier::Classifier(std::shared_ptr<const Model> model)
    : model_(model ? std::move(model) : BuiltInModel()) {}

KindProbabilities Classifier::Classify(const Cluster& cluster) const {
  if (!MayHaveKind(cluster)) return {1, 0, 0, 0};
  return model_->Predict(Describe(cluster, model_->groups_in_use()));
}

}  // namespace lookout
