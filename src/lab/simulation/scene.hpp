#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/camera/camera_model.hpp"
#include "core/geometry/pose.hpp"
#include "sensors/velodyne/packet_format.hpp"

// A world to simulate, in a fixed frame with z up. Every member has a working default:
//
//   Scene scene{.objects = {{.shape = Shape::kPerson, .motion = {.x_m = 5, .vy_mps = 1.4}},
//                           Wall({8, -5}, {8, 5})}};

namespace lookout {

struct Waypoint {
  double x_m = 0;
  double y_m = 0;
  double wait_s = 0;  // Spent here, turning towards the next.
};

// Where something is at time 0, and how it goes on: at a velocity, or else along a path.
struct Motion {
  double x_m = 0;
  double y_m = 0;
  double heading_rad = 0;  // Of something that stands. What moves faces the way it goes.
  double vx_mps = 0;
  double vy_mps = 0;
  double yaw_rate_radps = 0;  // Turns the heading and the velocity with it.

  // Replaces all of the above. Corners are rounded and stops are gradual.
  std::vector<Waypoint> path{};
  double speed_mps = 1.4;
  bool loop = false;        // Goes on from the last waypoint to the first, instead of staying there.
  double head_start_s = 0;  // How long it has been on the path at time 0.
};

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

// What carries the sensor. Its origin is on the ground, and it tilts with the ground.
struct Carrier {
  Motion motion{};
  float pitch_amplitude_rad = 0;  // It nods by this much either way, as on soft springs.
  float pitch_period_s = 1;
};

struct Sensor {
  std::string model = "vlp-16";
  Mount mount{.position_m = {0, 0, 1}};
  double turn_rate_hz = 10;
  float range_noise_m = 0.01F;  // One standard deviation.
  float dropout = 0.005F;       // The share of echoes that are lost at random.
  float max_range_m = 100;
  ReturnMode return_mode = ReturnMode::kStrongest;
};

// When an obscurant is there. It thickens for a while after it appears, and thins as long after it vanishes.
struct Spell {
  double appear_s = -std::numeric_limits<double>::infinity();
  double vanish_s = std::numeric_limits<double>::infinity();
  double growth_s = 2;
};

enum class Particles : std::uint8_t { kSmoke, kDust };

// A billowing cloud that rests on the ground.
struct Plume {
  Particles particles = Particles::kSmoke;
  float x_m = 0;  // Of its centre, when it appears or else at time 0.
  float y_m = 0;
  float vx_mps = 0;  // The wind.
  float vy_mps = 0;
  float width_m = 5;
  float height_m = 4;
  float visibility_m = 2;  // In its core: the distance that leaves 5% of the light.
  float laser_share = 1;   // Of the camera's extinction. Fine smoke hardly touches infrared.
  float shade = 0.75F;     // From 0 for soot to 1 for white.
  Spell spell{};
};

struct Air {
  std::vector<Plume> plumes{};
  float fog_visibility_m = std::numeric_limits<float>::infinity();
  float snow = 0;  // The share of long beams that meet a flake: 0.08 is heavy snow.
  Spell spell{};   // Of the fog and the snow.
};

// What spoils a picture and is not smoke.
struct Nuisance {
  enum class Type : std::uint8_t { kDarkness, kGlare, kBlur, kOverexposure, kUnderexposure };

  Type type = Type::kDarkness;
  float strength = 1;  // From 0 to 1.
  double appear_s = 0;
  double vanish_s = std::numeric_limits<double>::infinity();
};

constexpr float kUsualCameraViewRad = Radians(70.0F);  // From left to right.

struct SceneCamera {
  Intrinsics intrinsics = Intrinsics::Ideal(320, 240, kUsualCameraViewRad);
  Mount mount{.position_m = {0, 0, 0.9F}};
  double rate_hz = 10;
  float noise = 1.5F;  // One standard deviation, in grey levels.
  std::vector<Nuisance> nuisances{};
};

struct Scene {
  std::vector<SceneObject> objects{};
  Ground ground{};
  Sensor sensor{};
  Carrier vehicle{};
  std::uint64_t seed = 1;  // Decides the noise, and the clothes, paint and stride of each object.
  Air air{};
  std::optional<SceneCamera> camera{};
};

// An index into Scene::objects, or one of the values below.
using ObjectId = std::int32_t;
constexpr ObjectId kHitGround = -1;
constexpr ObjectId kHitNothing = -2;
constexpr ObjectId kHitAirborne = -3;   // An echo from smoke, dust, fog or snow.
constexpr ObjectId kHitLostInAir = -4;  // No return, where clear air would have given one.

}  // namespace lookout
