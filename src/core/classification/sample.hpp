#pragma once

#include "core/base/kind.hpp"
#include "core/classification/features.hpp"

namespace lookout {

// A cluster to learn from.
struct Sample {
  Features features{};
  Kind kind = Kind::kUnknown;
};

}  // namespace lookout
