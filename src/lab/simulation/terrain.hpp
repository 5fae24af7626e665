#pragma once

#include <Eigen/Geometry>
#include <vector>

#include "lab/simulation/scene_objects.hpp"

namespace lookout {

struct GroundPoint {
  float height_m = 0;
  Surface surface = Surface::kPaving;
};

// The ground's relief: its height above its plane.
class Terrain {
 public:
  explicit Terrain(Ground ground);

  [[nodiscard]] const Ground& ground() const { return ground_; }

  // From the scene's frame to that of a patch.
  [[nodiscard]] const Eigen::Isometry2f& into_patch(std::size_t index) const { return into_patches_[index]; }

  struct Hillside {
    float height_m = 0;
    Eigen::Vector2f gradient = Eigen::Vector2f::Zero();
  };
  [[nodiscard]] Hillside HillsAt(const Eigen::Vector2f& place_m) const;

  // Its height is above the hills.
  [[nodiscard]] GroundPoint PatchesAt(const Eigen::Vector2f& place_m) const;

 private:
  Ground ground_;
  std::vector<Eigen::Isometry2f> into_patches_;
};

inline bool IsSunken(const GroundPatch& patch) { return patch.height_m < 0; }

// At `ahead_m` from its centre.
inline float PatchLevelM(const GroundPatch& patch, float ahead_m) {
  return patch.height_m + patch.rise_m * (ahead_m / patch.length_m + 0.5F);
}

}  // namespace lookout
