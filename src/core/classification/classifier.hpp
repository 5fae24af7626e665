#pragma once

#include <memory>
#include <utility>

#include "core/base/kind.hpp"
#include "core/segmentation/cluster.hpp"

namespace lookout {

class Model;

// Whether a cluster has the size of a pedestrian, a cyclist or a vehicle, or of a telling part of one. Any
// other is unknown without a look at its points.
bool MayHaveKind(const Cluster& cluster);

// Names clusters by their shape. It never allocates.
class Classifier {
 public:
  // Null stands for the built-in model.
  explicit Classifier(std::shared_ptr<const Model> model);

  // Returns the one before, for the caller to free where that does no harm.
  std::shared_ptr<const Model> Swap(std::shared_ptr<const Model> model) {
    return std::exchange(model_, std::move(model));
  }

  [[nodiscard]] KindProbabilities Classify(const Cluster& cluster) const;

 private:
  std::shared_ptr<const Model> model_;
};

}  // namespace lookout
