#pragma once

#include <cstdint>
#include <functional>

#include "pilot/navigation/policy.hpp"

namespace lookout {

struct PolicyTraining {
  std::uint64_t seed = 1;
  int episodes = 12000;
};

// From nothing, on one thread: by imitating ORCA and then by temporal differences. Its cases are never those
// of a seed under 2^32, which the benchmarks use. `on_progress` hears the share that is done.
Policy TrainPolicy(const PolicyTraining& training, const std::function<void(double)>& on_progress);

}  // namespace lookout
