#pragma once

#include <Eigen/Geometry>
#include <cstddef>
#include <vector>

#include "lab/simulation/actor.hpp"
#include "lab/simulation/scene.hpp"
#include "lab/simulation/terrain.hpp"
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

  // The inverse of Inward.
  [[nodiscard]] Eigen::Matrix3f Outward() const {
    Eigen::Matrix3f outward;
    outward << forward.x(), -forward.y(), 0, forward.y(), forward.x(), 0, slope.x(), slope.y(), 1;
    return outward;
  }
};

// Knows where everything in a scene is at any time.
class World {
 public:
  explicit World(const Scene& scene);

  // Both may be called between any two shots. The object's times are those of the scene, so a path that
  // begins at T has a head start of -T. Replacing an object keeps its clothes and paint.
  ObjectId Add(const SceneObject& object);
  void Replace(ObjectId id, const SceneObject& object);

  // The objects that were added or replaced, in order, those of the scene first.
  [[nodiscard]] const std::vector<ObjectId>& edits() const { return edits_; }

  [[nodiscard]] const std::vector<Actor>& actors() const { return actors_; }
  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const Ground& ground() const { return terrain_.ground(); }

  // Both are in the scene's frame, and empty while the object is absent. `out` loses what it held. The bounds
  // are quick to find, and hold the solids with room to spare.
  void SolidsOf(ObjectId id, double time_s, std::vector<Solid>& out) const;
  [[nodiscard]] Eigen::AlignedBox3f BoundsOf(ObjectId id, double time_s) const;

  // What a wheel would stand on, in the scene's frame. For water, its surface.
  [[nodiscard]] GroundPoint GroundAt(const Eigen::Vector2f& place_m) const;

  // Of the ground's plane, without hills and patches.
  [[nodiscard]] Eigen::Vector2f slope() const { return {ground().slope_x, ground().slope_y}; }

  [[nodiscard]] Stance StanceOf(const Actor& actor, const MotionState& state, double time_s) const;
  [[nodiscard]] Stance StanceOf(const GroundPatch& patch) const;
  [[nodiscard]] Stance OnGround(const MotionState& state, float length_m, bool on_wheels) const;

  // Of the ground above its plane.
  [[nodiscard]] float ReliefAt(const Eigen::Vector2f& place_m) const;

  // As seen from a vehicle with that pose, whose origin is `floor_m` high.
  [[nodiscard]] std::vector<TrueObject> ObjectsAt(double time_s, const PlanarPose& ego, float floor_m) const;

 private:
  [[nodiscard]] Stance OnPlane(const MotionState& state) const;

  Terrain terrain_;
  Dice dice_;
  std::vector<Actor> actors_;
  std::vector<Dice> dice_of_actors_;  // As they were before each one's looks were drawn.
  std::vector<ObjectId> edits_;
};

}  // namespace lookout
