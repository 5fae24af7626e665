#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/learning/experience.hpp"
#include "core/perception/options.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

struct TrueObservation {
  Observation observation;
  std::optional<Kind> truth;  // Nothing where a road user is too close to tell.
};

// What a robot with these options would give its learner in that scene, in order.
struct SiteExperience {
  std::vector<TrueObservation> observations;
  Duration length{};
};

// `progress` hears each simulated second.
SiteExperience LiveThrough(
    const Scene& scene, Duration length, PerceptionOptions options,
    const std::function<void()>& progress = [] {});

}  // namespace lookout
