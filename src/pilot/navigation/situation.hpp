#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstdint>
#include <vector>

namespace lookout {

constexpr float kStepS = 0.25F;
constexpr float kArrivedWithinM = 0.3F;

// The robot or a person, from above.
struct Disc {
  Eigen::Vector2f place_m = Eigen::Vector2f::Zero();
  Eigen::Vector2f velocity_mps = Eigen::Vector2f::Zero();
  float radius_m = 0.3F;
  std::uint64_t id = 0;
};

// All that a policy knows, in any one frame that is fixed to the ground. The robot's top speed is 1 m/s.
struct Situation {
  Disc robot;
  Eigen::Vector2f goal_m = Eigen::Vector2f::Zero();
  std::vector<Disc> people{};
  float straight_m = 0;  // From the start to the goal.
  float driven_m = 0;

  // Of the straight way to the one driven, if the robot went straight on from here.
  [[nodiscard]] float DistanceRatio() const {
    const float way_m = driven_m + (goal_m - robot.place_m).norm();
    return way_m > straight_m ? straight_m / way_m : 1;
  }

  // One step on, with the robot at this velocity and everybody else at theirs.
  void Advance(const Eigen::Vector2f& velocity_mps) {
    robot.velocity_mps = velocity_mps;
    robot.place_m += kStepS * velocity_mps;
    driven_m += kStepS * velocity_mps.norm();
    for (Disc& person : people) person.place_m += kStepS * person.velocity_mps;
  }

  // The least gap between the robot and anybody on that step.
  [[nodiscard]] float LeastGap(const Eigen::Vector2f& velocity_mps) const {
    float least_m = 1e3F;
    for (const Disc& person : people) {
      const Eigen::Vector2f apart_m = person.place_m - robot.place_m;
      const Eigen::Vector2f way_m = kStepS * (person.velocity_mps - velocity_mps);
      const float share = std::clamp(-apart_m.dot(way_m) / std::max(way_m.squaredNorm(), 1e-9F), 0.0F, 1.0F);
      least_m = std::min(least_m, (apart_m + share * way_m).norm() - person.radius_m - robot.radius_m);
    }
    return least_m;
  }

  [[nodiscard]] bool HasArrived() const { return (goal_m - robot.place_m).norm() < kArrivedWithinM; }
};

// For the step that led to `after`. Arriving is worth the more, the straighter the way was.
inline float Reward(const Situation& after, float least_gap_m) {
  constexpr float kCollision = -0.25F;
  constexpr float kComfortM = 0.2F;
  if (least_gap_m < 0) return kCollision;
  if (after.HasArrived()) return after.DistanceRatio();
  return std::min(least_gap_m - kComfortM, 0.0F) * kStepS / 2;
}

constexpr float kDiscountPerS = 0.9F;
constexpr float kDiscountPerStep = 0.974004F;  // Its fourth root.

}  // namespace lookout
