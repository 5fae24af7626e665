#pragma once

#include <memory>

#include "classification/kind.hpp"
#include "segmentation/cluster.hpp"

namespace lookout {

class Model;

// Names clusters by their shape. It never allocates.
class Classifier {
 public:
  // Null stands for the built-in model.
  explicit Classifier(std::shared_ptr<const Model> model);

  KindProbabilities Classify(const Cluster& cluster);
};

}  // namespace lookout
