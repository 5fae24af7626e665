#include "core/base/embedded_file.hpp"
#include "core/prediction/path_model.hpp"

LOOKOUT_EMBED(lookout_path_model);

namespace lookout {

const PathWeights& BuiltInPathWeights() {
  static const PathWeights weights = ParsePathWeights({lookout_path_model_begin, lookout_path_model_end});
  return weights;
}

}  // namespace lookout
