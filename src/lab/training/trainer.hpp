#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/classification/model.hpp"
#include "core/classification/sample.hpp"
#include "core/learning/confusion.hpp"
#include "core/learning/method.hpp"

namespace lookout {

// The defaults make the built-in model.
struct TrainingOptions {
  Method method = Method::kForest;
  std::uint64_t seed = 1;
  int scenes = 3000;  // May be 0.
};

struct TrainingResult {
  Model model;
  std::size_t sample_count = 0;
  std::vector<Sample> held_out{};  // From further scenes, that it did not learn from.
};

// Learns from simulated scenes and from `labelled`. The same input gives the same model. `progress` hears the
// fraction done. Throws InputError if there are not two kinds to tell apart.
TrainingResult Train(const TrainingOptions& options, std::span<const Sample> labelled,
                     const std::function<void(double)>& progress);

// A choice of held-out samples that is small enough to build in, and in their order.
std::vector<Sample> ReferenceSamples(std::span<const Sample> held_out);

Confusion Score(const Model& model, std::span<const Sample> samples);

}  // namespace lookout
