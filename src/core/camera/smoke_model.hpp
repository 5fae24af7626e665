#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/camera/neighbour_vote.hpp"
#include "core/camera/smoke_features.hpp"

namespace lookout {

// What smoke looks like to a camera.
struct SmokeModel {
  NeighbourVote tiles;   // For SmokeDetector.
  NeighbourVote strips;  // For StripDetector.
};

std::vector<std::byte> SerialiseSmokeModel(const SmokeModel& model);

// Throws InputError.
std::shared_ptr<const SmokeModel> ParseSmokeModel(std::span<const std::byte> bytes);

std::shared_ptr<const SmokeModel> BuiltInSmokeModel();

}  // namespace lookout
