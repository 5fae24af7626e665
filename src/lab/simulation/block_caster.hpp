#pragma once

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
    float facing = 0;              // The cosine of the angle of incidence.
    const Stance* stance = nullptr;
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
  // The compiler's own vector: Eigen's comparisons are not vectorised.
  using Lanes [[gnu::vector_size(16)]] = float;

  // Four boxes, by axis.
  struct Quad {
    Lanes low_x_m, low_y_m, low_z_m;
    Lanes high_x_m, high_y_m, high_z_m;
    float floor_m = 0;  // No box of this quad or a later one of its run reaches lower.
  };

  struct Run {
    ObjectId id = 0;
    double appear_s = 0;
    double vanish_s = 0;
    Stance stance;
    Eigen::AlignedBox3f bounds_m;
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
