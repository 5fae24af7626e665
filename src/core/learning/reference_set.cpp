#include "core/learning/reference_set.hpp"

#include "core/base/embedded_file.hpp"
#include "core/learning/sample_format.hpp"

LOOKOUT_EMBED(lookout_reference);

namespace lookout {

// The file is in the order of its scenes, so the two parts share one at most.
const ReferenceSet& BuiltInReferenceSet() {
  static const ReferenceSet set = [] {
    const std::vector<Sample> samples = ParseSamples({lookout_reference_begin, lookout_reference_end});
    const auto middle = samples.begin() + std::ssize(samples) / 2;
    return ReferenceSet{{samples.begin(), middle}, {middle, samples.end()}};
  }();
  return set;
}

}  // namespace lookout
