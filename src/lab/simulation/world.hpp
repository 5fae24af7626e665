#pragma once

#include <Eigen/Geometry>
#include <cstddef>
#include <vector>

#include "lab/simulation/body.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/trajectory.hpp"
#include "lab/simulation/truth.hpp"

namespace lookout {

// Where a body stands. On a slope it is sheared rather than tilted, so what is upright stays so.
struct Stance {
  Eigen::Vector3f position_m = Eigen::Vector3f::Zero();
  Eigen::Vector2f forward = Eigen::Vector2f::UnitX();
  Eigen::Vector2f slope = Eigen::Vector2f::Zero();  // Of the ground, ahead and to the left.
  Eigen::Vector3f velocity_mps = Eigen::Vector3f::Zero();

  // A vector of the scene's frame in the body's.
  [[nodiscard]] Eigen::Vector3f Inward(const Eigen::Vector3f& vector) const {
    const float ahead = forward.x() * vector.x() + forward.y() * vector.y();
    const float left = forward.x() * vector.y() - forward.y() * vector.x();
    return {ahead, left, vector.z() - slope.x() * ahead - slope.y() * left};
  }
};

struct Actor {
  Appearance looks;
  Trajectory trajectory;
  float lift_m = 0;
  double appear_s = 0;
  double vanish_s = 0;

  [[nodiscard]] bool IsPresent(double time_s) const { return time_s >= appear_s && time_s < vanish_s; }
};

// Knows where everything in a scene is at any time.
class World {
 public:
  explicit World(const Scene& scene);

  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }
  [[nodiscard]] const Ground& ground() const { return ground_; }

  // Of the ground's plane, without the patches.
  [[nodiscard]] Eigen::Vector2f slope() const { return {ground_.slope_x, ground_.slope_y}; }

  [[nodiscard]] Stance StanceOf(const Actor& actor, const MotionState& state) const;
  [[nodiscard]] Stance StanceOf(const GroundPatch& patch) const;
  [[nodiscard]] Stance OnGround(const MotionState& state, float length_m, bool on_wheels) const;

  // Of the ground above its plane.
  [[nodiscard]] float ReliefAt(const Eigen::Vector2f& place_m) const;

  // As seen from a vehicle with that pose, whose origin is `floor_m` high.
  [[nodiscard]] std::vector<TrueObject> ObjectsAt(double time_s, const PlanarPose& ego, float floor_m) const;

 private:
  [[nodiscard]] Stance OnPlane(const MotionState& state) const;

  Ground ground_;
  std::vector<Eigen::Isometry2f> into_patches_;
  std::vector<Actor> actors_;
};

}  // namespace lookout
