#pragma once

#include <string>
#include <vector>

#include "core/learning/learner.hpp"
#include "io/config/config.hpp"
#include "io/store/state_saver.hpp"

namespace lookout {

// Learns in step with a replay, so that the same input gives the same models at the same moments.
class ReplayLearning {
 public:
  // Throws InputError if the state folder is frozen, in use or cannot be written.
  explicit ReplayLearning(const Config& config);

  void Add(const auto& experience) { learner_.Add(experience); }

  // Null if nothing has changed.
  const LearningUpdate* Advance(Instant now);

  // Saves, and returns a line on what was learned. Throws if that fails.
  std::string Finish();

  [[nodiscard]] const LearningUpdate& update() const { return saver_.update(); }

 private:
  StateSaver saver_;
  Learner learner_;
};

}  // namespace lookout
