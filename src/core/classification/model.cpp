#include "core/classification/model.hpp"

#include <utility>

namespace lookout {

Model::Model(Method method) : method_(std::move(method)) {
  for (const std::uint16_t index :
       std::visit([](const auto& each) { return each.FeaturesInUse(); }, method_)) {
    groups_in_use_.set(GroupOfFeature(index).first);
  }
}

Model::Model(Pool pool, std::vector<float> trailer) : Model(std::move(pool)) {
  trailer_ = std::move(trailer);
}

}  // namespace lookout
