#include "core/perception/mount_check.hpp"

#include <cmath>

namespace lookout {
namespace {

constexpr float kMostTiltErrorRad = Radians(4.0F);
constexpr float kMostHeightErrorM = 0.4F;
constexpr Duration kLongestBump = std::chrono::seconds(2);

}  // namespace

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
