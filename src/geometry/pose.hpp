#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

#include "geometry/angles.hpp"

namespace lookout {

// Where a sensor sits in the vehicle frame. It is rolled about x, then pitched about y, then yawed about z,
// as in URDF: a positive pitch looks down.
struct Mount {
  Eigen::Vector3f position_m = Eigen::Vector3f::Zero();
  float roll_rad = 0;
  float pitch_rad = 0;
  float yaw_rad = 0;

  // Turns the sensor's own axes into the vehicle's. The result, still centred on the sensor, is called the
  // levelled frame.
  [[nodiscard]] Eigen::Matrix3f Rotation() const {
    using Eigen::AngleAxisf, Eigen::Vector3f;
    return (AngleAxisf(yaw_rad, Vector3f::UnitZ()) * AngleAxisf(pitch_rad, Vector3f::UnitY()) *
            AngleAxisf(roll_rad, Vector3f::UnitX()))
        .toRotationMatrix();
  }
};

// A frame's place on the ground plane of the odometry frame.
struct PlanarPose {
  Eigen::Vector2d position_m = Eigen::Vector2d::Zero();
  double heading_rad = 0;

  // From this frame to the odometry frame.
  [[nodiscard]] Eigen::Isometry2d Transform() const {
    return Eigen::Translation2d(position_m) * Eigen::Rotation2Dd(heading_rad);
  }
};

// The vehicle's own motion at one instant.
struct EgoState {
  PlanarPose pose;
  Eigen::Vector2d velocity_mps = Eigen::Vector2d::Zero();  // Over ground, along the vehicle's axes.
  double yaw_rate_radps = 0;
};

}  // namespace lookout
