#pragma once

#include <functional>
#include <vector>

#include "core/zones/zoned_robot.hpp"

namespace lookout {

// A run as an integrator would make it: on lidar odometry, with defaults but for the vehicle's own measures.
struct ZoneTrial {
  Scene scene{};
  std::vector<SceneObject> hazard{};  // Listed before the scene's own objects.
  Zone zone{};
  double seconds = 0;
  PerceptionOptions options = StartingClear({});
  std::function<bool(SimulatedPacket&)> tamper{};

  ZoneHistory Run(
      const std::function<void(const Snapshot&, const Truth&)>& each = {}) const;  // NOLINT(*-nodiscard)

  // The same without the hazard, once it has started up. It keeps a zone that never clears from passing.
  [[nodiscard]] ZoneHistory RunTwin() const;
};

inline Sensor LidarAt(float height_m, float ahead_m = 0) {
  return {.mount = {.position_m = {ahead_m, 0, height_m}}};
}

inline SceneObject PoleAt(double x_m, double y_m) {
  return {.shape = Shape::kPole, .motion = {.x_m = x_m, .y_m = y_m}};
}

// `size_m` is length, width and height.
inline SceneObject BoxAt(double x_m, double y_m, const Eigen::Vector3f& size_m, float lift_m = 0) {
  return {.motion = {.x_m = x_m, .y_m = y_m},
          .length_m = size_m.x(),
          .width_m = size_m.y(),
          .height_m = size_m.z(),
          .lift_m = lift_m};
}

// The objects, and four walls around them between two opposite corners.
std::vector<SceneObject> Walled(std::vector<SceneObject> objects, const Eigen::Vector2d& from_m,
                                const Eigen::Vector2d& to_m, float height_m = 3);

// Uneven walls and posts, well away from the x axis, which give the odometry its hold.
std::vector<SceneObject> OpenYard();

// A platform 0.9 m long with a lidar 0.45 m up at its front, and a zone that begins at its bumper.
ZoneTrial LowRobotIn(Scene scene, double seconds);

// The tracks whose footprints come that near to a place.
std::vector<TrackReport> TracksOver(const Snapshot& snapshot, const Eigen::Vector2f& place_m, float within_m);

}  // namespace lookout
