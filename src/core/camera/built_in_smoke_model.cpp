#include "core/base/embedded_file.hpp"
#include "core/camera/smoke_model.hpp"

LOOKOUT_EMBED(lookout_smoke_model);

namespace lookout {

std::shared_ptr<const SmokeModel> BuiltInSmokeModel() {
  static const auto model = ParseSmokeModel({lookout_smoke_model_begin, lookout_smoke_model_end});
  return model;
}

}  // namespace lookout
