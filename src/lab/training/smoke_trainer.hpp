#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "core/camera/smoke_model.hpp"

namespace lookout {

template <typename Features>
struct SmokeClasses {
  std::vector<Features> clear;
  std::vector<Features> smoky;
};

struct SmokeExamples {
  SmokeClasses<TileFeatures> tiles;
  SmokeClasses<StripFeatures> strips;
};

// The defaults make the built-in model.
struct SmokeSimulation {
  std::uint64_t seed = 1;
  int scenes = 150;
};

// The scenes' own seeds are all above 2^32, so an evaluation never meets one. `progress` hears the fraction
// done.
SmokeExamples SimulateSmokeExamples(const SmokeSimulation& simulation,
                                    const std::function<void(double)>& progress);

// Each folder is a film at 15 images a second, and is clear or smoky all over. Throws InputError.
SmokeExamples ReadSmokeExamples(std::span<const std::filesystem::path> clear_folders,
                                std::span<const std::filesystem::path> smoky_folders);

// Throws InputError if there are too few examples.
SmokeModel FitSmokeModel(const SmokeExamples& examples);

}  // namespace lookout
