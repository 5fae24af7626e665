#pragma once

#include "lab/simulation/ray_caster.hpp"

namespace lookout {

// A scene, and a sensor without noise that can be aimed anywhere.
struct TestBench {
  explicit TestBench(const Scene& scene)
      : world(scene), caster(world, scene, {.range_noise_m = 0, .dropout = 0}, 0) {}

  Shot Aim(const Eigen::Vector3f& from_m, const Eigen::Vector3f& at_m, double time_s = 0) {
    return caster.Cast({from_m, (at_m - from_m).normalized()}, time_s, ReturnMode::kStrongest);
  }

  double ShareHeard(ObjectId id, const Eigen::Vector3f& from_m, const Eigen::Vector3f& at_m) {
    constexpr int kShots = 1000;
    double heard = 0;
    for (int i = 0; i < kShots; ++i) heard += Aim(from_m, at_m).strongest.hit == id ? 1 : 0;
    return heard / kShots;
  }

  [[nodiscard]] Eigen::AlignedBox3f ExtentOf(ObjectId id, double time_s) const {
    std::vector<Solid> solids;
    world.SolidsOf(id, time_s, solids);
    Eigen::AlignedBox3f extent_m;
    for (const Solid& solid : solids) {
      extent_m.extend(solid.centre_m - solid.half_extent_m).extend(solid.centre_m + solid.half_extent_m);
    }
    return extent_m;
  }

  World world;
  RayCaster caster;
};

}  // namespace lookout
