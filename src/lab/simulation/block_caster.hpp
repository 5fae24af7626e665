#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "lab/simulation/bearing_index.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

// Casts rays at still bodies that are many boxes along their own axes, as racks are. Each run of neighbouring
// boxes is indexed by itself, and a ray is tested against four boxes at a time without a branch.
class BlockCaster {
 public:
  struct Hit {
    float range_m = 0;
    ObjectId id = kHitNothing;
    const Solid* solid = nullptr;  // Null if the ray met none.
    Ray ray;                       // In the solid's frame.
  };

  static bool Takes(const Actor& actor) {
    return actor.is_still() && !actor.rigid_body().block_run_ends.empty();
  }

  // It borrows the world.
  explicit BlockCaster(const World& world) : world_(world) {}

  // Call it for each object that was added or replaced, and then reindex.
  void Update(ObjectId id);

  // For rays that start within `leeway_m` of the viewpoint, at `time_s` or later.
  void Reindex(const Eigen::Vector3f& viewpoint_m, float leeway_m, double time_s);

  [[nodiscard]] bool is_empty() const { return envelopes_.empty(); }

  [[nodiscard]] Hit Cast(const Ray& ray, double time_s, float reach_m) const;

 private:
  // Four boxes, by axis.
  struct Quad {
    std::array<Eigen::Array4f, 3> low_m;
    std::array<Eigen::Array4f, 3> high_m;
  };

  struct Run {
    ObjectId id = 0;
    double appear_s = 0;
    double vanish_s = 0;
    Stance stance;
    Envelope envelope;
    std::size_t first_solid = 0;
    std::vector<Quad> quads;
  };

  void Strike(const Run& run, const Ray& ray, Hit& nearest) const;

  const World& world_;
  std::vector<Run> runs_;
  std::vector<Envelope> envelopes_;
  BearingIndex index_;
};

}  // namespace lookout
