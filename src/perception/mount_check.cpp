#include "perception/mount_check.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace lookout {
namespace {

constexpr float kMostTiltErrorRad = Radians(4.0F);
constexpr float kMostHeightErrorM = 0.4F;
constexpr Duration kLongestBump = std::chrono::seconds(2);

// Flatter than this, a beam may never meet the ground.
constexpr float kLeastDescent = 0.02F;

bool Strikes(const Eigen::AlignedBox3f& box, const Eigen::Vector3f& origin_m, const Eigen::Vector3f& beam) {
  const Eigen::Array3f to_min = (box.min() - origin_m).array() / beam.array();
  const Eigen::Array3f to_max = (box.max() - origin_m).array() / beam.array();
  const float entry_m = to_min.min(to_max).maxCoeff();
  // A box around the whole vehicle holds the sensor too, and does not say what it blocks.
  return entry_m > 0 && entry_m <= to_min.max(to_max).minCoeff();
}

}  // namespace

Directions ExpectedDirections(const LidarOptions& options, const BeamLayout& beams) {
  constexpr int kDegrees = 360;
  constexpr int kAzimuthSteps = 4 * kDegrees;
  const Mount& mount = options.segmenter.mount;
  const Eigen::Matrix3f rotation = mount.Rotation();
  std::bitset<kDegrees> watched;
  for (int step = 0; step < kAzimuthSteps; ++step) {
    const float azimuth_rad = kFullTurn<float> * (static_cast<float>(step) + 0.5F) / kAzimuthSteps;
    if (!options.field_of_view.Holds(azimuth_rad)) continue;
    const Eigen::Vector3f outward =
        rotation.leftCols<2>() * Eigen::Vector2f(std::cos(azimuth_rad), -std::sin(azimuth_rad));
    for (const float elevation_rad : beams.elevations_rad) {
      const Eigen::Vector3f beam =
          std::cos(elevation_rad) * outward + std::sin(elevation_rad) * rotation.col(2);
      const auto blocks = [&](const Eigen::AlignedBox3f& box) {
        return Strikes(box, mount.position_m, beam);
      };
      if (beam.z() > -kLeastDescent || std::ranges::any_of(options.segmenter.body, blocks)) continue;
      watched.set(static_cast<int>(Degrees(std::atan2(beam.y(), beam.x())) + kDegrees) % kDegrees);
    }
  }
  Directions expected;
  expected.set();
  for (std::size_t degree = 0; degree < kDegrees; ++degree) {
    if (!watched[degree]) expected.reset(degree * kDirectionCount / kDegrees);
  }
  return expected;
}

bool MountCheck::Update(const FloorFinder& floor_finder, Instant now) {
  if (!Disagrees(floor_finder)) {
    disagrees_since_.reset();
  } else if (!disagrees_since_) {
    disagrees_since_ = now;
  }
  return disagrees_since_ && now - *disagrees_since_ >= kLongestBump;
}

bool MountCheck::Disagrees(const FloorFinder& floor_finder) const {
  const bool height_is_given = height_m_ > 0;
  if (floor_finder.is_in_sight()) {
    const Floor& floor = *floor_finder.floor();
    return floor.TiltRad() > kMostTiltErrorRad ||
           (height_is_given && std::abs(floor.sensor_height_m - height_m_) > kMostHeightErrorM);
  }
  // Upside down, it gets nothing from below its own level, or walls that go on beneath the floor.
  return floor_finder.is_all_overhead() ||
         (height_is_given && floor_finder.lowest_m() < -2 * height_m_ - kMostHeightErrorM);
}

}  // namespace lookout
