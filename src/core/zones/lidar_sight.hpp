#pragma once

#include <Eigen/Core>

#include "core/base/time.hpp"
#include "core/segmentation/segmenter.hpp"
#include "core/zones/reach.hpp"

namespace lookout {

// What one lidar sees at present. Places are in the vehicle frame, and heights are above the floor.
class LidarSight {
 public:
  // Directions that the beam has not passed `since` are not seen. It borrows the first two.
  LidarSight(const Reach& reach, const Segmenter& segmenter, const Eigen::Matrix3f& tilt, Instant since);

  // Whether somebody who stood there, and filled those heights, would have been met by a beam.
  [[nodiscard]] bool Sees(const Eigen::Vector2f& place_m, float bottom_m, float top_m) const;

  // What is lower than this is hidden in the blind cone. Infinite in a direction that it does not watch.
  [[nodiscard]] float LowestBeamOver(const Eigen::Vector2f& place_m) const;

  // Zero in a direction that it does not watch.
  [[nodiscard]] float HighestBeamOver(const Eigen::Vector2f& place_m) const;

  // Whether its lowest ring has just met the ground at a place, or too little beyond it to have leapt over a
  // step.
  [[nodiscard]] bool HasFeltGroundAt(const Eigen::Vector2f& place_m, const Twist& vehicle_twist,
                                     Instant now) const;

  // From the lidar to where its lowest beam meets the floor. Infinite if it never does.
  [[nodiscard]] float BlindRange(std::size_t direction) const;

  [[nodiscard]] bool IsOverBody(const Eigen::Vector2f& place_m) const {
    return reach_->IsOverBody(place_m - position_m());
  }
  [[nodiscard]] Eigen::Vector2f position_m() const { return reach_->position_m().head<2>(); }

  // Of the floor under a place, in the vehicle frame.
  [[nodiscard]] float FloorAt(const Eigen::Vector2f& place_m) const {
    return reach_->position_m().z() + FloorFromLidar(place_m - position_m());
  }

 private:
  [[nodiscard]] float FloorFromLidar(const Eigen::Vector2f& way_m) const {
    return floor_.gradient.dot(way_m) - floor_.sensor_height_m;
  }
  [[nodiscard]] bool IsOpen(float bearing_rad, float range_m, float slope) const;

  const Reach* reach_;
  const Segmenter* segmenter_;
  Instant since_;
  Floor floor_;
};

}  // namespace lookout
