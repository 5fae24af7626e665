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
  kBox,            // 1 x 1 x 1. Also walls and, lifted, ceilings.
  kPole,           // 0.15 x 0.15 x 4, round.
  kSign,           // 0.08 x 0.6 x 2.6: a plate on a post, facing along its heading.
  kTree,           // 4 x 4 x 7: a trunk and a porous crown.
  kBush,           // 1.5 x 1.5 x 1.1, porous.
  kPerson,         // 0.3 x 0.52 x 1.75 at rest; legs and arms swing with the speed.
  kLyingPerson,    // 1.75 x 0.52 x 0.3.
  kCyclist,        // 1.75 x 0.58 x 1.72.
  kCar,            // 4.4 x 1.8 x 1.48.
  kVan,            // 5.3 x 2 x 2.3.
  kTruck,          // 8.5 x 2.5 x 3.4.
  kCylinder,       // 0.3 x 0.3 x 1, upright. Its width is its diameter.
  kLyingCylinder,  // 0.6 x 0.2 x 0.2, with its axis along its heading. Its width is its diameter.
  kRack,           // 2.7 x 1.1 x 4.5: as many bays of a pallet rack as fit its length, partly loaded.
  kPallet,         // 1.2 x 0.8 x 0.144.
  kForklift,       // 3.4 x 1.15 x 2.2, of which the front 1.2 are the forks.
  kChain,          // 3 x 0.06 x 0.8: a post at each end, and a chain that sags from their tops.
  kMeshFence,      // 2.5 x 0.06 x 2: posts, and wires that one beam in five meets.
  kGlass,          // 2 x 0.01 x 2.2: a pane that answers when faced, and lets other beams through.
  kDoor,           // 0.9 x 0.04 x 2.05: a leaf whose hinge is at its rear end.
};

enum class Posture : std::uint8_t { kStanding, kCrouching, kCrawling, kLying };

// Each change begins at its time, from wherever the one before has got to. They are listed in order of time.
struct PostureChange {
  double time_s = 0;
  Posture posture = Posture::kStanding;
  double duration_s = 0.7;
};

struct Swing {
  double time_s = 0;
  double angle_rad = 0;  // Counter-clockwise from shut.
  double duration_s = 1;
};

struct LiftChange {
  double time_s = 0;
  float lift_m = 0;
  double duration_s = 1;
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

  // 0 is the usual build. Each other number gives a person or a rider a posture, a car a style of body, a
  // bush a density and a rack its loads.
  std::uint32_t variant = 0;

  bool is_blank = false;  // The camera sees no texture on it.

  Posture posture = Posture::kStanding;  // Of a kPerson, whose size stays that of them standing.
  std::vector<PostureChange> posture_changes{};
  float fork_height_m = 0.1F;              // Of the underside of a forklift's forks.
  std::vector<Swing> swings{};             // About its rear end. `motion` is that of the shut leaf.
  std::vector<LiftChange> lift_changes{};  // They take over from `lift_m`, or a forklift's `fork_height_m`.
  bool keeps_heading = false;              // It faces `motion.heading_rad` whichever way it goes.
  float bloom_m = 0;  // Beams that miss a retroreflector of it by this much may still answer.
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

// Water answers only from nearly overhead, and a polished floor not when grazed.
enum class Surface : std::uint8_t { kPaving, kGrass, kWater, kPolished };

// A rectangle of other ground: a pavement with its kerb, a lawn, a pit or, with a rise, a ramp. One whose
// `height_m` is negative is cut into those listed before it. Any other shows only where it is not below them,
// nor below the ground around.
struct GroundPatch {
  float x_m = 0;  // Of its centre.
  float y_m = 0;
  float heading_rad = 0;
  float length_m = 1;
  float width_m = 1;
  float height_m = 0;  // At its rear edge.
  float rise_m = 0;    // From its rear edge to its front edge.
  Surface surface = Surface::kPaving;
  float grass_height_m = 0;  // Of blades, which stop beams and carry nothing.
};

// It is height_m * (1 - (r / radius_m)^2)^2 high at r from its centre, so its steepest slope is
// 1.54 * height_m / radius_m. A negative height makes a hollow.
struct Hill {
  float x_m = 0;
  float y_m = 0;
  float radius_m = 10;
  float height_m = 1;
};

// A plane through the origin. Hills add to it and to each other, and patches lie on the sum.
struct Ground {
  float slope_x = 0;  // Metres up for each metre along x.
  float slope_y = 0;
  std::vector<GroundPatch> patches{};
  Surface surface = Surface::kPaving;  // Outside the patches, as is the grass.
  std::vector<Hill> hills{};
  float grass_height_m = 0;
};

// An index into Scene::objects, what World::Add gave, or one of the values below.
using ObjectId = std::int32_t;
constexpr ObjectId kHitGround = -1;
constexpr ObjectId kHitNothing = -2;
constexpr ObjectId kHitAirborne = -3;   // An echo from a plume, fog, snow or rain.
constexpr ObjectId kHitLostInAir = -4;  // No return, where clear air would have given one.

}  // namespace lookout
