#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "core/learning/site.hpp"

// Decides which learner a batch belongs to, after Yang et al., "Preventing Catastrophic Forgetting in
// Continuous Online Learning for Autonomous Driving" (LSTOL).
namespace lookout {

// The learner that knows this site best, if any knows it at all.
std::optional<std::size_t> LearnerAtHome(std::span<const Standing> standings);

// It is left as it is while it is sure of itself, or has just been trained a lot.
bool NeedsUpdate(const Standing& standing);

// The one that is most unsure, wrong and idle, if any is more so than not.
std::optional<std::size_t> LearnerToDrop(std::span<const Standing> standings);

}  // namespace lookout
