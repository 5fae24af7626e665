#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "camera/neighbour_vote.hpp"

namespace lookout {

constexpr int kTileFeatureCount = 4;
constexpr int kStripFeatureCount = 2;

// What smoke looks like to a camera.
struct SmokeModel {
  NeighbourVote tiles;   // For SmokeDetector.
  NeighbourVote strips;  // For the paper's detector.
};

std::vector<std::byte> SerialiseSmokeModel(const SmokeModel& model);

// Throws InputError.
std::shared_ptr<const SmokeModel> ParseSmokeModel(std::span<const std::byte> bytes);

}  // namespace lookout
