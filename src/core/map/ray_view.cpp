#include "core/map/ray_view.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/geometry/overlap.hpp"
#include "core/geometry/polygon.hpp"

namespace lookout {
namespace {

// Finer rows would show the map nothing more. A pattern that wanders needs wide ones to be sure of a ray.
constexpr float kLeastRowRad = Radians(0.65F);
constexpr float kLeastWanderingRowRad = Radians(1.9F);

constexpr float kSameSurfaceM = 0.08F;

const Eigen::Vector2f& MiddleOfSlice(int index) {
  static const auto kMiddles = [] {
    std::array<Eigen::Vector2f, kSliceCount> middles;
    for (int i = 0; i < kSliceCount; ++i) {
      const float bearing_rad = (static_cast<float>(i) + 0.5F) * kSliceRad;
      middles[i] = {std::cos(bearing_rad), std::sin(bearing_rad)};
    }
    return middles;
  }();
  return kMiddles[index];
}

}  // namespace

RayView::RayView(const BeamLayout& beams, const Eigen::Matrix3f& mount_rotation)
    : mount_axis_(mount_rotation.col(2)), has_fixed_rows_(beams.spins) {
  const float span_rad = beams.elevations_rad.back() - beams.elevations_rad.front();
  const float least_rad =
      std::max(beams.spins ? kLeastRowRad : kLeastWanderingRowRad, span_rad / (kMaxRows - 2));
  float last_rad = -kFullTurn<float>;
  for (const float elevation_rad : beams.elevations_rad) {
    if (elevation_rad - last_rad >= least_rad) sines_.push_back(std::sin(last_rad = elevation_rad));
  }
  for (std::size_t step = 0, row = 0; step <= kSineSteps; ++step) {
    const float sine = 2 * (static_cast<float>(step) + 0.5F) / kSineSteps - 1;
    while (row + 1 < sines_.size() && sine > (sines_[row] + sines_[row + 1]) / 2) ++row;
    row_by_sine_[step] = static_cast<std::uint8_t>(row);
  }
  slices_.resize(std::size_t{kKeptTurns} * kSliceCount);
  rays_.resize(slices_.size() * sines_.size());
  for (std::size_t i = 0; i < slices_.size(); ++i)
    slices_[i].rays = std::span(rays_).subspan(i * sines_.size(), sines_.size());
  DropGathered();
}

// Where the cone of each row cuts the upright plane through `along`. NaN where it does not.
void RayView::AimRows(const Eigen::Vector3f& axis, const Eigen::Vector2f& along,
                      std::span<float> slopes) const {
  const float out = axis.head<2>().dot(along);
  const float up = axis.z();
  const auto size = std::ssize(sines_);
  const auto sines = Eigen::ArrayXf::Map(sines_.data(), size);
  auto cosines = Eigen::ArrayXf::Map(slopes.data(), size);
  cosines = std::copysign(1.0F, up) * (out * out + up * up - sines.square()).sqrt();
  cosines = (sines * up - cosines * out) / (cosines * up + sines * out).max(0.0F);
}

void RayView::SetBody(std::span<const Eigen::AlignedBox3f> body, const Eigen::Vector3f& lidar_m) {
  std::array<float, kMaxRows> slopes{};
  for (int index = 0; index < kSliceCount; ++index) {
    const Eigen::Vector2f& along = MiddleOfSlice(index);
    AimRows(mount_axis_, along, slopes);
    for (std::size_t row = 0; row < sines_.size(); ++row) {
      // A little lower too, as the body's edge takes a part of a row.
      constexpr float kGrazingSlope = 0.01F;
      blocked_[index][row] = std::ranges::any_of(body, [&](const Eigen::AlignedBox3f& part) {
        const Eigen::AlignedBox3f box = part.translated(-lidar_m);
        return Strikes(box, {along.x(), along.y(), slopes[row]}) ||
               Strikes(box, {along.x(), along.y(), slopes[row] - kGrazingSlope});
      });
    }
  }
}

void RayView::DropGathered() {
  ranges_m_.fill(ViewRay::kSilent);
  next_ranges_m_.fill(ViewRay::kSilent);
  has_gathered_ = false;
}

void RayView::Gather(const Wedge& wedge, const Eigen::Matrix3f& tilt) {
  const Eigen::Vector3f axis = tilt * mount_axis_;
  for (std::span<const Point> left = wedge.points; !left.empty();) {
    const std::span<const Point> points = left.first(std::min(left.size(), RowKeys::kMostPoints));
    left = left.subspan(points.size());
    RowKeys keyed;
    MakeRowKeys(points, wedge.along, axis, keyed);
    std::array<std::int32_t, kMaxRows> nearest;
    std::array<std::int32_t, kMaxRows> next;
    nearest.fill(INT32_MAX);
    next.fill(INT32_MAX);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const std::size_t row = row_by_sine_[keyed.sine_steps[i]];
      next[row] = std::min(next[row], std::max(nearest[row], keyed.keys[i]));
      nearest[row] = std::min(nearest[row], keyed.keys[i]);
    }
    for (std::size_t row = 0; row < sines_.size(); ++row) {
      if (nearest[row] == INT32_MAX) continue;
      const auto range_of = [](std::int32_t key) {
        return static_cast<float>(key >> RowKeys::kIndexBits) / RowKeys::kStepsPerM;
      };
      const float range_m = range_of(nearest[row]);
      next_ranges_m_[row] =
          std::min({next_ranges_m_[row], range_of(next[row]), std::max(ranges_m_[row], range_m)});
      if (range_m >= ranges_m_[row]) continue;
      ranges_m_[row] = range_m;
      returns_[row] = points[nearest[row] & (RowKeys::kMostPoints - 1)];
    }
    has_gathered_ = true;
  }
}

RaySlice& RayView::Close(int index, const Eigen::Matrix3f& tilt, const Eigen::Vector2f& heading) {
  newest_ = index;
  RaySlice& slice = slices_[(++passes_[index] & (kKeptTurns - 1)) * kSliceCount + index];
  const Eigen::Vector2f& along = MiddleOfSlice(index);
  slice.along = Turned(heading, along);
  const Eigen::Vector3f axis = tilt * mount_axis_;
  std::array<float, kMaxRows> slopes;
  AimRows(axis, along, slopes);
  const std::size_t count = sines_.size();
  for (std::size_t row = 0; row < count; ++row) {
    ViewRay& ray = slice.rays[row] = {ranges_m_[row], slopes[row]};
    if (!ray.is_silent()) {
      ray.slope = returns_[row].z_m / ray.range_m;
      is_single_[row] = next_ranges_m_[row] - ray.range_m > kSameSurfaceM;
    } else if (blocked_[index][row] || !std::isfinite(ray.slope)) {
      ray = {};
    }
  }
  if (axis.z() < 0) {
    std::ranges::reverse(slice.rays);
    std::ranges::reverse(std::span(returns_).first(count));
    std::ranges::reverse(std::span(is_single_).first(count));
  }
  // Where rows lie close, the least error of attitude files a ray under the next. Near by, so does the way
  // from the lidar's middle to its lasers.
  constexpr float kMisfiledSlope = 0.03F;
  constexpr float kLasersOffM = 0.05F;
  float misfiled_above = INFINITY;
  for (ViewRay& ray : slice.rays | std::views::reverse) {
    if (ray.has_echo()) misfiled_above = ray.slope - std::max(kMisfiledSlope, kLasersOffM / ray.range_m);
    if (ray.is_silent() && ray.slope > misfiled_above) ray = {};
  }
  DropGathered();
  return slice;
}

int RayView::IndexOf(const Eigen::Vector2f& way) {
  return static_cast<int>(std::atan2(way.y(), way.x()) / kSliceRad + kSliceCount) & (kSliceCount - 1);
}

// The lidar has moved from slice to slice, so each guess is mended by that slice's own pose.
std::optional<int> RayView::IndexOver(const Eigen::Vector2f& place_m, int passes_ago) const {
  const RaySlice& newest = At(newest_, 0);
  const Eigen::Vector2f first_m = place_m - newest.origin_m.head<2>();
  int index = newest_ + IndexOf({newest.along.dot(first_m), Cross(newest.along, first_m)});
  for (int tries = 0; tries < 3; ++tries) {
    const RaySlice& slice = At(index, passes_ago);
    const Eigen::Vector2f way_m = place_m - slice.origin_m.head<2>();
    const float range_m = slice.along.dot(way_m);
    if (slice.time == Instant::min() || range_m <= 0) break;
    const float off = Cross(slice.along, way_m) / (range_m * kSliceRad);
    if (std::abs(off) < 0.75F) return index;
    index += static_cast<int>(std::clamp(off + std::copysign(0.5F, off), -32.0F, 32.0F));
  }
  return std::nullopt;
}

}  // namespace lookout
