#pragma once

#include <cstdint>
#include <vector>

#include "lab/simulation/bearing_index.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/solid.hpp"
#include "lab/simulation/terrain.hpp"

namespace lookout {

const Material& MaterialOf(Surface surface);

struct GroundHit {
  float range_m = 0;
  const Material* material = nullptr;                 // Null if the ray met no ground.
  Eigen::Vector3f normal = Eigen::Vector3f::UnitZ();  // Of any length.
};

// Finds where rays meet ground that has hills, hollows, pits or grass.
class TerrainCaster {
 public:
  // It borrows the terrain.
  explicit TerrainCaster(const Terrain& terrain);

  // For rays that start within `leeway_m` of the viewpoint.
  void Reindex(const Eigen::Vector3f& viewpoint_m, float leeway_m);

  // Without dice it sees through grass. A ray that starts underground meets nothing.
  GroundHit Cast(const Ray& ray, float reach_m, Dice* dice);

  // No relief lies outside these.
  [[nodiscard]] float lowest_m() const { return lowest_m_; }
  [[nodiscard]] float highest_m() const { return highest_m_; }

 private:
  // A ray's way over a hill, which is height_m * (peak - narrowing * (range - closest_m)^2)^2 high beneath
  // it.
  struct OverHill {
    RaySpan span;
    float closest_m = 0;
    float peak = 0;
    float narrowing = 0;
    float height_m = 0;
  };

  // A ray's way over a patch, or over the ground around, which is level_m + rise * range high beneath it.
  struct OverPatch {
    RaySpan span;
    std::uint32_t index = 0;
    float level_m = 0;
    float rise = 0;
    const GroundPatch* patch = nullptr;
  };

  // A part of a ray over which its height above the ground is one polynomial of the range past `from_m`.
  struct Stretch;

  void Gather(const Ray& ray, float reach_m);
  void GatherHill(const Ray& ray, const Hill& hill);
  void GatherPatch(const Ray& ray, std::uint32_t index);
  void LayPatches(Stretch& stretch) const;
  void LayHills(Stretch& stretch) const;
  [[nodiscard]] Eigen::Vector3f TopNormal(const Eigen::Vector2f& place_m, const GroundPatch* patch) const;
  [[nodiscard]] Eigen::Vector3f WallNormal(const Ray& ray, float range_m) const;

  const Terrain& terrain_;
  const Ground& ground_;
  float lowest_m_ = 0;
  float highest_m_ = 0;
  std::vector<Envelope> envelopes_;  // Of the hills, and then of the patches.
  std::vector<Envelope> widened_;
  BearingIndex index_;
  std::vector<OverHill> hills_;  // Of the present ray, as are the patches.
  std::vector<OverPatch> patches_;
};

}  // namespace lookout
