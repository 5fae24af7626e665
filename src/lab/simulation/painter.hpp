#pragma once

#include <Eigen/Core>
#include <vector>

#include "lab/simulation/ray_caster.hpp"
#include "lab/simulation/scene.hpp"

namespace lookout {

// How bright surfaces and the sky look in clear air, from 0 for black to 1 for white. The scene's seed
// decides the light and the textures.
class Painter {
 public:
  // `pixel_rad` is the angle that one pixel spans.
  Painter(const Scene& scene, float pixel_rad);

  [[nodiscard]] float Brightness(const Sighted& sight) const;

 private:
  struct Finish {
    float tone = 1;
    float grain = 0;   // The contrast of stains and roughness.
    float panels = 0;  // The contrast of bricks, slabs, windows or prints.
    Eigen::Vector3f panels_per_m;
    Eigen::Vector3f shift;
  };

  [[nodiscard]] float Sky(const Eigen::Vector3f& direction) const;

  float pixel_rad_;
  Eigen::Vector3f sun_;
  float sunshine_ = 0;  // The share of the light that comes straight from the sun.
  float sky_ = 0;
  float clouds_ = 0;
  std::vector<Finish> finishes_;  // Of the ground, then of each object.
};

}  // namespace lookout
