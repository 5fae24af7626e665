#pragma once

#include <Eigen/Geometry>
#include <array>
#include <optional>

#include "geometry/overlap.hpp"
#include "geometry/pose.hpp"

namespace lookout {

// When things will reach a zone of a vehicle that keeps its speed and its rate of turn.
class ContactForecast {
 public:
  static constexpr float kHorizonS = 4.8F;

  explicit ContactForecast(const Twist& vehicle_twist);

  // Of a convex shape that keeps its velocity over ground. Nothing unless it is sooner than `before_s`.
  [[nodiscard]] std::optional<float> Time(Corners zone, const Eigen::AlignedBox2f& zone_bounds, Corners shape,
                                          const Eigen::Vector2f& velocity_mps, float before_s) const;

 private:
  static constexpr int kSteps = 96;
  static constexpr float kStepS = kHorizonS / kSteps;

  Eigen::Vector3f twist_;
  std::array<Eigen::AffineCompact2f, kSteps + 1> into_vehicle_;  // From its present frame, by step.
};

}  // namespace lookout
