#include "core/tracking/outline.hpp"

#include <array>

namespace lookout {

Outline Box::Corners() const {
  Outline corners_m;
  for (const Eigen::Vector2d& side : {Eigen::Vector2d(1, 1), {-1, 1}, {-1, -1}, {1, -1}}) {
    corners_m.push_back(centre_m + OutOfAxes(axis, side.cwiseProduct(size_m) / 2));
  }
  return corners_m;
}

Outline Enclosure::ToOutline() const {
  const auto& low = low_m_;
  const auto& high = high_m_;
  const std::array<Eigen::Vector2d, 8> corners_m{{{high[0], low[3] + high[0]},
                                                  {high[0], high[2] - high[0]},
                                                  {high[2] - high[1], high[1]},
                                                  {high[1] - high[3], high[1]},
                                                  {low[0], high[3] + low[0]},
                                                  {low[0], low[2] - low[0]},
                                                  {low[2] - low[1], low[1]},
                                                  {low[1] - low[3], low[1]}}};
  constexpr double kSameCornerM = 1e-4;
  Outline outline;
  Eigen::Vector2d previous_m = corners_m.back();
  for (const Eigen::Vector2d& corner_m : corners_m) {
    if (!(corner_m - previous_m).isZero(kSameCornerM)) outline.push_back(OutOfAxes(axis_, corner_m));
    previous_m = corner_m;
  }
  if (outline.empty()) outline.push_back(OutOfAxes(axis_, previous_m));
  return outline;
}

Box BoxAround(const Outline& outline, const Eigen::Vector2d& axis) {
  Enclosure enclosure(axis);
  enclosure.Add(outline);
  return enclosure.ToBox();
}

Outline Unite(const Outline& first, const Outline& second, const Eigen::Vector2d& axis) {
  Enclosure enclosure(axis);
  enclosure.Add(first);
  enclosure.Add(second);
  return enclosure.ToOutline();
}

}  // namespace lookout
