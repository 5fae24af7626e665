#pragma once

#include <Eigen/Geometry>
#include <cstdint>

#include "lab/simulation/body.hpp"
#include "lab/simulation/scene_objects.hpp"
#include "lab/simulation/trajectory.hpp"

namespace lookout {

// One object as a function of time. It knows nothing of the ground.
class Actor {
 public:
  Actor(const SceneObject& object, const Appearance& looks);

  [[nodiscard]] const SceneObject& object() const { return object_; }
  [[nodiscard]] const Appearance& looks() const { return looks_; }

  [[nodiscard]] bool IsPresent(double time_s) const {
    return time_s >= object_.appear_s && time_s < object_.vanish_s;
  }
  // Nothing about it ever moves.
  [[nodiscard]] bool is_still() const { return is_still_; }
  // Its body never changes, and is `rigid_body`.
  [[nodiscard]] bool is_rigid() const { return !rigid_body_.solids.empty(); }
  [[nodiscard]] const Body& rigid_body() const { return rigid_body_; }

  [[nodiscard]] MotionState StateAt(double time_s) const;
  [[nodiscard]] float LiftAt(double time_s) const;
  [[nodiscard]] Articulation ArticulationAt(const MotionState& state, double time_s) const;

  // Length, width and height in the posture of that time, without the swing of the limbs.
  [[nodiscard]] Eigen::Vector3f SizeAt(double time_s) const;

  // In its own frame, around every form that its body takes.
  [[nodiscard]] const Eigen::AlignedBox3f& reach_m() const { return reach_m_; }

  // An upright cylinder that holds it for a while, with heights above the ground.
  struct Sweep {
    Eigen::Vector2f centre_m;
    float radius_m = 0;
    float lift_m = 0;
    float height_m = 0;
  };
  [[nodiscard]] Sweep SweepDuring(double from_s, double duration_s) const;

 private:
  [[nodiscard]] bool leaves_feet() const;
  [[nodiscard]] bool lifts_forks() const { return object_.shape == Shape::kForklift; }
  [[nodiscard]] double SwingAt(double time_s) const;
  [[nodiscard]] Eigen::AlignedBox3f Reach() const;

  SceneObject object_;
  Appearance looks_;
  Trajectory trajectory_;
  bool is_still_;
  Body rigid_body_;
  Eigen::AlignedBox3f reach_m_;
};

}  // namespace lookout
