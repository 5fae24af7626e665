#include "core/camera/tile_memory.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {
namespace {

// A veil that lets through less than this share of the contrast counts as smoke.
constexpr float kMostKept = 0.6F;
constexpr float kMostKeptOnceVeiled = 0.75F;  // Or the verdict would flicker as the smoke billows.

// From one image to the next. Greater steps are an edge that leaves the tile, a jolt, or a new exposure.
constexpr float kLeastKeptInAStep = 0.6F;
constexpr float kMostBrightnessStep = 1.25F;

constexpr float kMemoryS = 8;

// The share of a measure of contrast that is left. Less light takes from its plain value and stray light from
// its ratio to the brightness, but only a veil takes from both.
float Kept(float TileLook::* contrast, const TileLook& then, const TileLook& now) {
  return (now.*contrast + 1) / (then.*contrast + 1) *
         std::max(1.0F, (then.brightness + 1) / (now.brightness + 1));
}

bool IsAbrupt(const TileChange& change) {
  const auto [darker, brighter] = std::minmax(change.before.brightness, change.now.brightness);
  return change.elapsed_s == 0 || brighter > kMostBrightnessStep * darker ||
         Kept(&TileLook::edge_slope, change.before, change.now) < kLeastKeptInAStep;
}

}  // namespace

void TileMemory::Update(const TileChange& change, const NeighbourVote& vote) {
  const TileLook& now = change.now;
  if (!is_veiled_ && IsAbrupt(change)) clear_ = now;
  if (!IsWellLit(now)) {
    if (!is_veiled_) clear_ = now;
    return;
  }
  const float spread_kept = Kept(&TileLook::spread, clear_, now);
  const bool has_faded = is_witness() && std::max(spread_kept, Kept(&TileLook::edge_slope, clear_, now)) <
                                             (is_veiled_ ? kMostKeptOnceVeiled : kMostKept);
  is_veiled_ = has_faded && vote.IsSmoke(change.AsTile());
  if (is_veiled_) return;
  const float rate = spread_kept >= 1 ? 1 : change.elapsed_s / kMemoryS;
  for (const auto measure : {&TileLook::edge_slope, &TileLook::brightness, &TileLook::spread}) {
    clear_.*measure = std::lerp(clear_.*measure, now.*measure, rate);
  }
}

float TileMemory::Drift(const TileLook& now) const {
  return std::abs(now.brightness / clear_.brightness - 1);
}

}  // namespace lookout
