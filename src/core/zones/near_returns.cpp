#include "core/zones/near_returns.hpp"

#include <algorithm>
#include <utility>

#include "core/geometry/overlap.hpp"
#include "core/zones/recent_clusters.hpp"

namespace lookout {
namespace {

constexpr float kColumnRadiusM = 0.04F;
constexpr float kWidestGapInColumnM = 0.2F;

// In the levelled frame, with room for all that can come into them while a return lasts.
Eigen::AlignedBox2f Widened(const Eigen::AlignedBox2f& bounds, const Sweep& sweep) {
  constexpr double kSpareM = 0.3;
  const Eigen::AlignedBox2f box = bounds.translated(-sweep.mount.position_m.head<2>());
  const double farthest_m = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).norm();
  const double speed_mps = sweep.twist.head<2>().norm() + std::abs(sweep.twist.z()) * farthest_m;
  const auto margin_m = static_cast<float>(kSpareM + speed_mps * Seconds(2 * sweep.turn_period));
  return {box.min().array() - margin_m, box.max().array() + margin_m};
}

}  // namespace

void NearReturns::Add(const Sweep& sweep, const Eigen::AlignedBox2f& bounds) {
  if (std::exchange(starts_anew_, false)) lacking_until_ = sweep.time + TurnAndAHalf(sweep.turn_period);
  if (bounds.isEmpty()) return;
  const Eigen::AlignedBox2f near = Widened(bounds, sweep);
  for (const Detection& detection : sweep.detections) {
    const Cluster& cluster = *detection.cluster;
    if (!near.intersects(BoundsOf(CornersOf(cluster.footprint)))) continue;
    const Eigen::Isometry2d into_world = detection.sensor_pose.Transform();
    const Instant expiry = ExpiryOf(cluster, sweep);
    Column* column = nullptr;
    Eigen::Vector2f foot_m = Eigen::Vector2f::Zero();
    for (const Point& point : cluster.points) {
      const Eigen::Vector2f place_m(point.x_m, point.y_m);
      const float height_m = point.z_m - cluster.ground_m;
      if (column != nullptr && (place_m - foot_m).squaredNorm() < kColumnRadiusM * kColumnRadiusM &&
          height_m > column->bottom_m - kWidestGapInColumnM &&
          height_m < column->top_m + kWidestGapInColumnM) {
        column->bottom_m = std::min(column->bottom_m, height_m);
        column->top_m = std::max(column->top_m, height_m);
      } else if (near.contains(place_m)) {
        if (columns_.full()) lacking_until_ = std::max(lacking_until_, columns_.front().expiry);
        columns_.push_back({into_world * place_m.cast<double>(), height_m, height_m, expiry});
        column = &columns_.back();
        foot_m = place_m;
      }
    }
  }
}

}  // namespace lookout
