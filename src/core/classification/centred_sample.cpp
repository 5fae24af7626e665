#include "core/classification/centred_sample.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lookout {
namespace {

// One point from each of so many equal stretches. Its place in the stretch steps by the golden ratio,
// since a fixed stride could fall in with the firing order and meet the same few rings every time.
std::size_t SampledIndex(std::uint32_t stretch, std::uint64_t stretch_size) {
  constexpr std::uint32_t kGoldenStep = 40503;  // Of 2^16.
  const std::uint64_t place = (std::uint64_t{stretch} << 16) | ((stretch * kGoldenStep) & 0xFFFF);
  return (place * stretch_size) >> 32;
}

// The unit eigenvector, with x >= 0, for the larger eigenvalue of a symmetric 2 x 2 matrix.
Eigen::Vector2f MainAxis(float xx, float xy, float yy) {
  const float gap = std::sqrt((xx - yy) * (xx - yy) + 4 * xy * xy);
  const float cos_double = gap > 0 ? std::clamp((xx - yy) / gap, -1.0F, 1.0F) : 1;
  return {std::sqrt((1 + cos_double) / 2), std::copysign(std::sqrt((1 - cos_double) / 2), xy)};
}

}  // namespace

CentredSample::CentredSample(std::span<const Point> points, int most) {
  const bool takes_all = std::ssize(points) <= most;
  const std::uint64_t stretch_size = (points.size() << 16) / most;  // In points, with 16 bits of fraction.
  const int count = takes_all ? static_cast<int>(points.size()) : most;
  Column x_m(count);
  Column y_m(count);
  up_m.resize(count);
  intensity.resize(count);
  for (int i = 0; i < count; ++i) {
    const Point& point = points[takes_all ? i : SampledIndex(i, stretch_size)];
    x_m[i] = point.x_m;
    y_m[i] = point.y_m;
    up_m[i] = point.z_m;
    intensity[i] = point.intensity;
  }

  const Eigen::Vector2f centroid_m(x_m.mean(), y_m.mean());
  centroid_z_m = up_m.mean();
  distance_m = centroid_m.norm();
  x_m -= centroid_m.x();
  y_m -= centroid_m.y();
  up_m -= centroid_z_m;

  const Eigen::Vector2f sight = distance_m > 0 ? (centroid_m / distance_m).eval() : Eigen::Vector2f(1, 0);
  depth_m = x_m * sight.x() + y_m * sight.y();
  across_m = x_m * sight.y() - y_m * sight.x();

  // An object and its mirror image get the same description: the main axis always runs away from the sensor.
  const Eigen::Vector2f axis =
      MainAxis(across_m.square().sum(), (across_m * depth_m).sum(), depth_m.square().sum());
  if (axis.y() < 0) across_m = -across_m;
  obliquity = std::abs(axis.y());
  main_m = across_m * axis.x() + depth_m * obliquity;
  side_m = depth_m * axis.x() - across_m * obliquity;
}

}  // namespace lookout
