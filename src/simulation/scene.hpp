#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "geometry/pose.hpp"
#include "lidar/packet_format.hpp"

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

struct Scene {
  std::vector<SceneObject> objects{};
  Ground ground{};
  Sensor sensor{};
  Carrier vehicle{};
  std::uint64_t seed = 1;  // Decides the noise, and the clothes, paint and stride of each object.
};

// An index into Scene::objects, or one of the two values below.
using ObjectId = std::int32_t;
constexpr ObjectId kHitGround = -1;
constexpr ObjectId kHitNothing = -2;

}  // namespace lookout
