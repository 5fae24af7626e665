#pragma once

#include <cstdint>

namespace lookout {

// How far a Learner has come since it was made.
struct LearningProgress {
  bool is_resting = false;
  bool trusts_teacher = true;
  std::uint32_t sites = 0;    // That the model in use has experts for.
  std::uint64_t samples = 0;  // Labelled.
  std::uint32_t rounds = 0;   // Of training.
  std::uint32_t adoptions = 0;

  bool operator==(const LearningProgress&) const = default;
};

}  // namespace lookout
