#pragma once

#include <functional>
#include <memory>

#include "core/learning/experience.hpp"
#include "core/learning/labeller.hpp"
#include "core/learning/learned_state.hpp"
#include "core/learning/method.hpp"
#include "core/learning/progress.hpp"
#include "core/prediction/path_fit.hpp"

namespace lookout {

struct LearnerOptions {
  Method method = Method::kForest;
  std::size_t most_sites = 8;  // With 1, it is a single forest that learns everywhere.

  Labeller::Listener on_verdict{};  // For those who measure it.
};

// Labels the robot's own experience, trains on it, and offers a new model whenever one has proven better.
// What comes out depends on the calls made and on nothing else. It allocates and takes milliseconds, so it
// belongs on no scan path.
class Learner {
 public:
  Learner(const LearnerOptions& options, const LearnedState& learned_state);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  ~Learner();

  // Quick.
  void Add(const Observation& observation);
  void Add(const TeacherLabel& label);
  void Add(const Walk& walk);

  // Does what has fallen due by `now`, on the observations' clock: at most one round of training. Returns
  // whether `model()` has changed.
  bool Advance(Instant now);

  // The input has ended: judges every track, and trains on what there is.
  bool Finish();

  // Never null.
  [[nodiscard]] const std::shared_ptr<const Model>& model() const;
  [[nodiscard]] LearningProgress progress() const;
  [[nodiscard]] LearnedState learned_state() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lookout
