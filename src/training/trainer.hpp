#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "classification/model.hpp"
#include "training/confusion.hpp"

namespace lookout {

// The defaults make the built-in model.
struct TrainingOptions {
  std::uint64_t seed = 1;
  int scenes = 2000;
};

struct TrainingResult {
  Model model;
  std::size_t sample_count = 0;
  double out_of_bag_error = 0;
  Confusion held_out;  // On further scenes, that it did not learn from.
};

// Learns from simulated scenes. The same options give the same model. `progress` hears the fraction done.
TrainingResult Train(const TrainingOptions& options, const std::function<void(double)>& progress);

}  // namespace lookout
