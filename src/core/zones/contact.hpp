#pragma once

#include <Eigen/Geometry>
#include <array>
#include <optional>

#include "core/geometry/overlap.hpp"
#include "core/geometry/pose.hpp"
#include "core/tracking/track_report.hpp"

namespace lookout {

// When things will reach a zone of a vehicle that keeps its speed and its rate of turn.
class ContactForecast {
 public:
  static constexpr float kHorizonS = kPathSteps * kPathStepS;
  using Ways = Eigen::Matrix<float, 2, kPathSteps + 1>;  // The first is zero.

  explicit ContactForecast(const Twist& vehicle_twist);

  // Of a convex shape that makes these ways over ground, by the steps of a path. Nothing unless it is sooner
  // than `before_s`.
  [[nodiscard]] std::optional<float> Time(Corners zone, const Eigen::AlignedBox2f& zone_bounds, Corners shape,
                                          const Ways& ways_m, float before_s) const;

 private:
  static constexpr int kStepsPerPathStep = 8;
  static constexpr int kSteps = kStepsPerPathStep * kPathSteps;
  static constexpr float kStepS = kHorizonS / kSteps;

  Eigen::Vector3f twist_;
  std::array<Eigen::AffineCompact2f, kSteps + 1> into_vehicle_;  // From its present frame, by step.
};

}  // namespace lookout
