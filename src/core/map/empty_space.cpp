#include "core/map/empty_space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

constexpr std::size_t kViewColumns = 256;
constexpr std::size_t kViewRows =
    50;  // By the sine of the elevation: each holds a ring of the sparsest lidar.
constexpr std::uint16_t kNoEchoCm = std::numeric_limits<std::uint16_t>::max();
constexpr Duration kViewPeriod = std::chrono::milliseconds(500);

struct Pixel {
  std::size_t row;  // A spare row lies at either end.
  std::size_t column;
  float range_m;
};

Pixel PixelOf(const Eigen::Vector3f& sight_m) {
  const float range_m = sight_m.norm();
  const float rise = 0.5F + 0.499F * sight_m.z() / (range_m + 1e-6F);
  return {1 + static_cast<std::size_t>(static_cast<int>(rise * kViewRows)),
          static_cast<int>(TurnFraction(sight_m.x(), sight_m.y()) * kViewColumns) % kViewColumns, range_m};
}

}  // namespace

EmptySpace::EmptySpace() {
  for (View& view : views_) view.nearest_cm.assign((kViewRows + 2) * kViewColumns, kNoEchoCm);
}

void EmptySpace::Clear() {
  for (View& view : views_) view.began = Instant::min();
}

bool EmptySpace::Begin(Instant time, Duration turn_period, const Eigen::Vector3d& sensor_m) {
  if (time >= views_.back().began + std::max(kViewPeriod, turn_period)) {
    std::ranges::rotate(views_, views_.begin() + 1);
    View& view = views_.back();
    view.began = time;
    view.origin_m = sensor_m;
    view.wander_m = 0;
    std::ranges::fill(view.nearest_cm, kNoEchoCm);
  }
  View& view = views_.back();
  if (time >= view.began + turn_period * 19 / 20) return false;
  sensor_from_origin_m_ = (sensor_m - view.origin_m).cast<float>();
  view.wander_m = std::max(view.wander_m, sensor_from_origin_m_.norm());
  return true;
}

void EmptySpace::Add(const Eigen::Vector3f& sight_m) {
  constexpr float kFarthestCm = kNoEchoCm - 1;
  const Pixel pixel = PixelOf(sight_m + sensor_from_origin_m_);
  std::uint16_t& nearest_cm = views_.back().nearest_cm[pixel.row * kViewColumns + pixel.column];
  nearest_cm = std::min(nearest_cm, static_cast<std::uint16_t>(std::min(100 * pixel.range_m, kFarthestCm)));
}

bool EmptySpace::WasSeenEmpty(const Eigen::Vector3d& place_m) const {
  constexpr float kMarginM = 0.3F;  // For the errors of pose and range.
  const View& view = views_[0].began != Instant::min() ? views_[0] : views_[1];
  if (view.began == Instant::min()) return false;
  const Pixel pixel = PixelOf((place_m - view.origin_m).cast<float>());
  const float beyond_cm = 100 * (pixel.range_m + kMarginM + view.wander_m);
  for (std::size_t row = pixel.row - 1; row <= pixel.row + 1; ++row) {
    const auto at = [&](std::size_t column) {
      return view.nearest_cm[row * kViewColumns + column % kViewColumns];
    };
    const std::uint16_t nearest_cm = std::min({at(pixel.column - 1), at(pixel.column), at(pixel.column + 1)});
    if (nearest_cm == kNoEchoCm || static_cast<float>(nearest_cm) < beyond_cm) return false;
  }
  return true;
}

}  // namespace lookout
