#include "core/base/embedded_file.hpp"
#include "core/classification/model.hpp"

LOOKOUT_EMBED(lookout_model);

namespace lookout {

std::shared_ptr<const Model> BuiltInModel() {
  static const auto model = ParseModel({lookout_model_begin, lookout_model_end});
  return model;
}

}  // namespace lookout
