#pragma once

#include <utility>

#include "core/perception/health.hpp"
#include "core/perception/observer.hpp"

namespace lookout {

// Adds up the time of each stage, on the observer's stopwatch.
class Stopwatch {
 public:
  explicit Stopwatch(PerceptionObserver& observer) : observer_(observer) {}

  void Start() { lap_start_ = observer_.StopwatchTime(); }

  // Charges the time since the start or the last lap to `stage`.
  void Lap(Stage stage) {
    const Instant now = observer_.StopwatchTime();
    times_[static_cast<std::size_t>(stage)] += now - std::exchange(lap_start_, now);
  }

  StageTimes Take() { return std::exchange(times_, {}); }

 private:
  PerceptionObserver& observer_;
  Instant lap_start_;
  StageTimes times_{};
};

}  // namespace lookout
