#include "core/zones/reach.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/geometry/overlap.hpp"

namespace lookout {
namespace {

// Flatter than this, a beam may never meet the ground.
constexpr float kLeastDescent = 0.02F;

// What lies lower is taken for the ground.
constexpr float kGroundLayerM = 0.08F;

// Nobody fits this near a lidar's axis.
constexpr float kHousingM = 0.15F;

}  // namespace

Reach::Reach(const SegmenterOptions& options, const Arc& field_of_view, const BeamLayout& beams)
    : position_m_(options.mount.position_m),
      spin_axis_(options.mount.Rotation().col(2)),
      min_range_m_(options.min_range_m),
      max_range_m_(options.max_range_m) {
  for (const Eigen::AlignedBox3f& box : options.body) body_.push_back(box.translated(-position_m_));
  for (const float elevation_rad : beams.elevations_rad) elevation_sines_.push_back(std::sin(elevation_rad));

  constexpr std::size_t kDegrees = 360;
  constexpr int kAzimuthSteps = 4 * kDegrees;
  const Eigen::Matrix3f rotation = options.mount.Rotation();
  constexpr std::size_t kDegreesEach = kDegrees / kDirectionCount;
  std::array<float, kDegrees> steepest{};
  ascents_.fill(std::numeric_limits<float>::lowest());
  for (int step = 0; step < kAzimuthSteps; ++step) {
    const float azimuth_rad = kFullTurn<float> * (static_cast<float>(step) + 0.5F) / kAzimuthSteps;
    if (!field_of_view.Holds(azimuth_rad)) continue;
    const Eigen::Vector3f outward =
        rotation.leftCols<2>() * Eigen::Vector2f(std::cos(azimuth_rad), -std::sin(azimuth_rad));
    for (const float sine : elevation_sines_) {
      const Eigen::Vector3f beam = std::sqrt(1 - sine * sine) * outward + sine * spin_axis_;
      if (IsBlocked(beam)) continue;
      const std::size_t degree =
          static_cast<std::size_t>(Degrees(std::atan2(beam.y(), beam.x())) + kDegrees) % kDegrees;
      const float slope = beam.z() / beam.head<2>().norm();
      if (beam.z() < -kLeastDescent) steepest[degree] = std::max(steepest[degree], -slope);
      ascents_[degree / kDegreesEach] = std::max(ascents_[degree / kDegreesEach], slope);
    }
  }
  for (std::size_t i = 0; i < kDirectionCount; ++i) {
    descents_[i] = std::ranges::min(std::span(steepest).subspan(i * kDegreesEach, kDegreesEach));
    watched_[i] = descents_[i] > 0;
  }
}

bool Reach::IsBlocked(const Eigen::Vector3f& beam) const {
  return std::ranges::any_of(body_, [&](const Eigen::AlignedBox3f& box) { return Strikes(box, beam); });
}

std::optional<float> Reach::BeamBetween(const Eigen::Vector2f& place_m, float floor_m, float from_m,
                                        float to_m) const {
  const float bottom_m = floor_m + std::max(from_m, kGroundLayerM);
  const float top_m = floor_m + to_m;
  const auto at = [&](float height_m) { return Eigen::Vector3f(place_m.x(), place_m.y(), height_m); };
  const float bottom_sine = spin_axis_.dot(at(bottom_m).normalized());
  const float top_sine = spin_axis_.dot(at(top_m).normalized());
  const auto first = std::ranges::upper_bound(elevation_sines_, std::min(bottom_sine, top_sine));
  const auto end = std::ranges::lower_bound(elevation_sines_, std::max(bottom_sine, top_sine));
  if (first >= end) return std::nullopt;

  // Between the lines of sight to the two ends, as the beam's elevation lies between theirs.
  const float sine = top_sine > bottom_sine ? *(end - 1) : *first;
  const float share = (sine - bottom_sine) / (top_sine - bottom_sine);
  const Eigen::Vector3f beam = (1 - share) * at(bottom_m).normalized() + share * at(top_m).normalized();
  const float height_m = beam.z() * place_m.norm() / beam.head<2>().norm();
  const float range_m = at(height_m).norm();
  if (range_m < min_range_m_ || range_m > max_range_m_ || IsBlocked(beam)) return std::nullopt;
  return height_m;
}

bool Reach::IsOverBody(const Eigen::Vector2f& place_m) const {
  return place_m.norm() < kHousingM ||
         std::ranges::any_of(
             body_,
             [&](const Eigen::AlignedBox3f& box) {
               return Eigen::AlignedBox2f(box.min().head<2>(), box.max().head<2>())
                          .exteriorDistance(place_m) < kHousingM / 2;
             });
}

}  // namespace lookout
