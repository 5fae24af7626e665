#pragma once

#include "classification/features.hpp"
#include "classification/kind.hpp"

namespace lookout {

// A cluster to learn from.
struct Sample {
  Features features{};
  Kind kind = Kind::kUnknown;
};

}  // namespace lookout
