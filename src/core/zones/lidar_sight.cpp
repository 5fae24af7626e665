#include "core/zones/lidar_sight.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/zones/direction_vectors.hpp"

namespace lookout {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();

// The shadow of a post hides nobody.
constexpr float kHalfOfSomebodyM = 0.1F;

// At a crest or a dip the plane that fits the rings misses the wheels, so a configured height is the better
// unless it is plainly wrong.
Floor BestFloor(const Reach& reach, const Segmenter& segmenter, const Eigen::Matrix3f& tilt) {
  constexpr float kPlainlyWrongM = 0.16F;
  Floor floor = segmenter.floor_finder().Assumed().Untilted(tilt);
  const float configured_m = reach.position_m().z();
  if (configured_m > 0 &&
      (!segmenter.floor() || std::abs(floor.sensor_height_m - configured_m) < kPlainlyWrongM))
    floor.sensor_height_m = configured_m;
  return floor;
}

}  // namespace

LidarSight::LidarSight(const Reach& reach, const Segmenter& segmenter, const Eigen::Matrix3f& tilt,
                       Instant since)
    : reach_(&reach), segmenter_(&segmenter), since_(since), floor_(BestFloor(reach, segmenter, tilt)) {}

bool LidarSight::Sees(const Eigen::Vector2f& place_m, float bottom_m, float top_m) const {
  const Eigen::Vector2f way_m = place_m - position_m();
  const auto beam_m = reach_->BeamBetween(way_m, FloorFromLidar(way_m), bottom_m, top_m);
  if (!beam_m) return false;
  const float range_m = way_m.norm();
  const float bearing_rad = std::atan2(way_m.y(), way_m.x());
  const float aside_rad = std::min(kHalfOfSomebodyM / range_m, kDirectionRad);
  const auto is_open = [&](float offset_rad) {
    return IsOpen(bearing_rad + offset_rad, range_m, *beam_m / range_m);
  };
  return is_open(0) || is_open(aside_rad) || is_open(-aside_rad);
}

bool LidarSight::IsOpen(float bearing_rad, float range_m, float slope) const {
  // Lasers are not quite where their layout says, and the vehicle nods.
  constexpr float kAimErrorRad = Radians(0.4F);
  if (segmenter_->LastSeen(bearing_rad) < since_ || segmenter_->VisibilityAt(bearing_rad).range_m < range_m)
    return false;
  for (const Cell& cell : segmenter_->ObstaclesAt(bearing_rad)) {
    if (cell.near_m >= range_m) break;
    const float beam_m = slope * cell.near_m;
    const float error_m = kAimErrorRad * cell.near_m + std::abs(slope) * (cell.far_m - cell.near_m);
    if (beam_m <= cell.top_m + error_m && beam_m >= cell.bottom_m - error_m) return false;
  }
  return true;
}

float LidarSight::LowestBeamOver(const Eigen::Vector2f& place_m) const {
  const Eigen::Vector2f way_m = place_m - position_m();
  const float descent = reach_->Descent(DirectionOf(std::atan2(way_m.y(), way_m.x())));
  return descent > 0 ? -descent * way_m.norm() - FloorFromLidar(way_m) : kNever;
}

float LidarSight::HighestBeamOver(const Eigen::Vector2f& place_m) const {
  const Eigen::Vector2f way_m = place_m - position_m();
  const std::size_t direction = DirectionOf(std::atan2(way_m.y(), way_m.x()));
  return reach_->watched()[direction] ? reach_->Ascent(direction) * way_m.norm() - FloorFromLidar(way_m) : 0;
}

bool LidarSight::HasFeltGroundAt(const Eigen::Vector2f& place_m, const Twist& vehicle_twist,
                                 Instant now) const {
  const auto bearing_of = [](const Eigen::Vector2f& way_m) { return std::atan2(way_m.y(), way_m.x()); };
  const Instant seen = segmenter_->LastSeen(bearing_of(place_m - position_m()));
  if (seen < since_) return false;
  const Eigen::Vector2f way_m =
      Travel(vehicle_twist, Seconds(now - seen)).Transform().cast<float>() * place_m - position_m();
  const std::optional<float> ground_m = segmenter_->NearestGroundAt(bearing_of(way_m));
  const float beyond_m = ground_m.value_or(0) - way_m.norm();
  return beyond_m > 0 && beyond_m * reach_->Descent(DirectionOf(bearing_of(way_m))) < DropFinder::kLeastFallM;
}

float LidarSight::BlindRange(std::size_t direction) const {
  const float descent = reach_->Descent(direction);
  const float closing = descent + floor_.gradient.dot(MiddleOf(direction));
  return descent > 0 && closing > 0 ? std::max(floor_.sensor_height_m, 0.0F) / closing : kNever;
}

}  // namespace lookout
