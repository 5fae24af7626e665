#pragma once

#include <span>
#include <vector>

#include "core/classification/sample.hpp"

namespace lookout {

// Simulated clusters of all sorts of sites and sensors, with their true kinds. No model was trained on
// `exam`.
struct ReferenceSet {
  std::vector<Sample> rehearsal;  // Reminds an expert of the world beyond its site.
  std::vector<Sample> exam;
};

// What `lookout train --reference` makes. It is unpacked on first use.
const ReferenceSet& BuiltInReferenceSet();

}  // namespace lookout
