#include "core/perception/mount_check.hpp"

#include <cmath>

#include "core/map/floor_walk.hpp"

namespace lookout {
namespace {

constexpr float kMostTiltErrorRad = Radians(4.0F);
constexpr float kMostHeightErrorM = 0.4F;
constexpr Duration kLongestBump = std::chrono::seconds(2);

}  // namespace

bool MountCheck::Update(const FloorFinder& floor_finder, const Eigen::Matrix3f& tilt, double driven_m,
                        Instant now) {
  // On a short ramp the vehicle is tilted against most of the floor and above it, but it got so by driving
  // and not by a knock.
  constexpr double kLeastDriveM = 0.1;
  constexpr double kLongestRampM = 10;
  const auto& floor = floor_finder.floor();
  const float raised_m = floor && height_m_ > 0 ? std::abs(floor->sensor_height_m - height_m_) : 0;
  if (floor && floor->Untilted(tilt).TiltRad() < kMostTiltErrorRad / 2 && raised_m < kMostHeightErrorM / 2)
    agreed_at_m_ = driven_m;
  const double since_m = driven_m - agreed_at_m_;
  const bool is_on_ramp = since_m > kLeastDriveM && since_m < kLongestRampM && floor_finder.is_in_sight() &&
                          floor->TiltRad() < kMostTiltErrorRad &&
                          raised_m < kMostHeightErrorM + kSteepestRamp * since_m;
  if (is_on_ramp || !Disagrees(floor_finder, tilt)) {
    disagrees_since_.reset();
  } else if (!disagrees_since_) {
    disagrees_since_ = now;
  }
  return disagrees_since_ && now - *disagrees_since_ >= kLongestBump;
}

bool MountCheck::Disagrees(const FloorFinder& floor_finder, const Eigen::Matrix3f& tilt) const {
  const bool height_is_given = height_m_ > 0;
  if (floor_finder.is_in_sight()) {
    const Floor floor = floor_finder.floor()->Untilted(tilt);
    return floor.TiltRad() > kMostTiltErrorRad ||
           (height_is_given && std::abs(floor.sensor_height_m - height_m_) > kMostHeightErrorM);
  }
  // Upside down, it gets nothing from below its own level, or walls that go on beneath the floor.
  return floor_finder.is_all_overhead() ||
         (height_is_given && floor_finder.lowest_m() < -2 * height_m_ - kMostHeightErrorM);
}

}  // namespace lookout
