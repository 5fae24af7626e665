#include "core/zones/contact.hpp"

#include <algorithm>

#include "core/geometry/shapes.hpp"

namespace lookout {

ContactForecast::ContactForecast(const Twist& vehicle_twist) : twist_(vehicle_twist.cast<float>()) {
  const Eigen::AffineCompact2f step(Travel(vehicle_twist, kStepS).Inverse().Transform().cast<float>());
  into_vehicle_[0].setIdentity();
  for (int i = 0; i < kSteps; ++i) into_vehicle_[i + 1] = step * into_vehicle_[i];
}

std::optional<float> ContactForecast::Time(Corners zone, const Eigen::AlignedBox2f& zone_bounds,
                                           Corners shape, const Ways& ways_m, float before_s) const {
  const float zone_reach_m = zone_bounds.min().cwiseAbs().cwiseMax(zone_bounds.max().cwiseAbs()).norm();
  const float speed_mps = std::sqrt((ways_m.rightCols<kPathSteps>() - ways_m.leftCols<kPathSteps>())
                                        .colwise()
                                        .squaredNorm()
                                        .maxCoeff()) /
                          kPathStepS;
  const float most_per_step_m =
      kStepS * (speed_mps + twist_.head<2>().norm() + std::abs(twist_.z()) * zone_reach_m);
  if (shape.empty() || !(most_per_step_m > 0)) return std::nullopt;

  const auto place = [&](int step, const Eigen::Vector2f& corner_m) -> Eigen::Vector2f {
    const int passed = std::min(step / kStepsPerPathStep, kPathSteps - 1);
    const float share = static_cast<float>(step - passed * kStepsPerPathStep) / kStepsPerPathStep;
    return into_vehicle_[step] *
           (corner_m + (1 - share) * ways_m.col(passed) + share * ways_m.col(passed + 1));
  };
  Footprint moved;
  for (int step = 0; step < kSteps && kStepS * static_cast<float>(step) < before_s;) {
    moved.clear();
    for (const Eigen::Vector2f& corner_m : shape) moved.push_back(place(step, corner_m));
    // It cannot close the gap in fewer steps.
    const float steps_apart = zone_bounds.exteriorDistance(BoundsOf(CornersOf(moved))) / most_per_step_m;
    if (steps_apart < 1) {
      // The way of one corner too, lest something small and fast skip over a thin zone.
      const std::array way{moved.front(), place(step + 1, shape.front())};
      if (DistanceToOverlap(zone, CornersOf(moved)) || DistanceToOverlap(zone, way))
        return kStepS * static_cast<float>(std::max(step - 1, 0));
    }
    step += static_cast<int>(std::clamp(steps_apart, 1.0F, float{kSteps}));
  }
  return std::nullopt;
}

}  // namespace lookout
