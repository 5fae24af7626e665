#include "lab/simulation/terrain.hpp"

#include <cmath>
#include <utility>

namespace lookout {

Terrain::Terrain(Ground ground) : ground_(std::move(ground)) {
  for (const GroundPatch& patch : ground_.patches) {
    into_patches_.push_back(Eigen::Rotation2Df(-patch.heading_rad) *
                            Eigen::Translation2f(-patch.x_m, -patch.y_m));
  }
}

Terrain::Hillside Terrain::HillsAt(const Eigen::Vector2f& place_m) const {
  Hillside sum;
  for (const Hill& hill : ground_.hills) {
    const Eigen::Vector2f offset_m = place_m - Eigen::Vector2f(hill.x_m, hill.y_m);
    const float radius_m2 = hill.radius_m * hill.radius_m;
    if (offset_m.squaredNorm() >= radius_m2) continue;
    const float inside = 1 - offset_m.squaredNorm() / radius_m2;
    sum.height_m += hill.height_m * inside * inside;
    sum.gradient -= 4 * hill.height_m * inside / radius_m2 * offset_m;
  }
  return sum;
}

GroundPoint Terrain::PatchesAt(const Eigen::Vector2f& place_m) const {
  GroundPoint top{.surface = ground_.surface};
  for (std::size_t i = 0; i < into_patches_.size(); ++i) {
    const GroundPatch& patch = ground_.patches[i];
    const Eigen::Vector2f local = into_patches_[i] * place_m;
    if (std::abs(local.x()) > patch.length_m / 2 || std::abs(local.y()) > patch.width_m / 2) continue;
    const float level_m = PatchLevelM(patch, local.x());
    if (IsSunken(patch) || level_m >= top.height_m) top = {level_m, patch.surface};
  }
  return top;
}

}  // namespace lookout
