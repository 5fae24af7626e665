#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "lab/simulation/scene_motion.hpp"

namespace lookout {

// The usual length x width x height in metres is given with each.
enum class Shape : std::uint8_t {
  kBox,          // 1 x 1 x 1. Also walls and, lifted, ceilings.
  kPole,         // 0.15 x 0.15 x 4, round.
  kSign,         // 0.08 x 0.6 x 2.6: a plate on a post, facing along its heading.
  kTree,         // 4 x 4 x 7: a trunk and a porous crown.
  kBush,         // 1.5 x 1.5 x 1.1, porous.
  kPerson,       // 0.3 x 0.52 x 1.75 at rest; legs and arms swing with the speed.
  kLyingPerson,  // 1.75 x 0.52 x 0.3.
  kCyclist,      // 1.75 x 0.58 x 1.72.
  kCar,          // 4.4 x 1.8 x 1.48.
  kVan,          // 5.3 x 2 x 2.3.
  kTruck,        // 8.5 x 2.5 x 3.4.
};

struct SceneObject {
  Shape shape = Shape::kBox;
  Motion motion{};  // Of its centre.

  // 0 stands for the shape's usual size; a person's then stays in proportion to their height.
  float length_m = 0;
  float width_m = 0;
  float height_m = 0;

  float lift_m = 0;        // Of its underside above the ground.
  float reflectivity = 0;  // Of its main surface: up to 1 matt, up to 2.55 retroreflective. 0: from the seed.
  double appear_s = 0;
  double vanish_s = std::numeric_limits<double>::infinity();

  // 0 is the usual build. Each other number gives a person or a rider a posture, a car a style of body and a
  // bush a density.
  std::uint32_t variant = 0;

  bool is_blank = false;  // The camera sees no texture on it.
};

inline SceneObject Wall(const Eigen::Vector2d& from_m, const Eigen::Vector2d& to_m, float height_m = 3,
                        float thickness_m = 0.2F) {
  const Eigen::Vector2d centre = (from_m + to_m) / 2;
  const Eigen::Vector2d along = to_m - from_m;
  return {.motion = {.x_m = centre.x(), .y_m = centre.y(), .heading_rad = std::atan2(along.y(), along.x())},
          .length_m = static_cast<float>(along.norm()),
          .width_m = thickness_m,
          .height_m = height_m};
}

// A rectangle of raised ground: a pavement with its kerb or, with a rise, a ramp.
struct GroundPatch {
  float x_m = 0;  // Of its centre.
  float y_m = 0;
  float heading_rad = 0;
  float length_m = 1;
  float width_m = 1;
  float height_m = 0;  // At its rear edge.
  float rise_m = 0;    // From its rear edge to its front edge.
};

// A plane through the origin, and what is raised above it.
struct Ground {
  float slope_x = 0;  // Metres up for each metre along x.
  float slope_y = 0;
  std::vector<GroundPatch> patches{};
};

// An index into Scene::objects, or one of the values below.
using ObjectId = std::int32_t;
constexpr ObjectId kHitGround = -1;
constexpr ObjectId kHitNothing = -2;
constexpr ObjectId kHitAirborne = -3;   // An echo from smoke, dust, fog or snow.
constexpr ObjectId kHitLostInAir = -4;  // No return, where clear air would have given one.

}  // namespace lookout
