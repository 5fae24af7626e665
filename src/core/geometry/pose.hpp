#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

#include "core/geometry/angles.hpp"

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

  // From the sensor's frame to the vehicle's.
  [[nodiscard]] Eigen::Isometry3d Transform() const {
    Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
    transform.linear() = Rotation().cast<double>();
    transform.translation() = position_m.cast<double>();
    return transform;
  }
};

// The angles of a rotation, in the order of a Mount's.
inline Eigen::Vector3d RollPitchYaw(const Eigen::Matrix3d& rotation) {
  return {std::atan2(rotation(2, 1), rotation(2, 2)),
          std::atan2(-rotation(2, 0), rotation.row(2).tail<2>().norm()),
          std::atan2(rotation(1, 0), rotation(0, 0))};
}

// As seen along level axes, on a vehicle with that tilt.
inline Mount Tilted(const Mount& mount, const Eigen::Matrix3f& tilt) {
  if (tilt.isIdentity(0)) return mount;
  const Eigen::Vector3f angles_rad = RollPitchYaw((tilt * mount.Rotation()).cast<double>()).cast<float>();
  return {tilt * mount.position_m, angles_rad.x(), angles_rad.y(), angles_rad.z()};
}

// A frame's place on the ground plane of the odometry frame.
struct PlanarPose {
  Eigen::Vector2d position_m = Eigen::Vector2d::Zero();
  double heading_rad = 0;

  // From this frame to the odometry frame.
  [[nodiscard]] Eigen::Isometry2d Transform() const {
    return Eigen::Translation2d(position_m) * Eigen::Rotation2Dd(heading_rad);
  }

  // Where a frame is that has the pose `relative` in this one.
  PlanarPose operator*(const PlanarPose& relative) const {
    return {Transform() * relative.position_m, WrapAngle(heading_rad + relative.heading_rad)};
  }

  [[nodiscard]] PlanarPose Inverse() const {
    return {-(Eigen::Rotation2Dd(-heading_rad) * position_m), -heading_rad};
  }
};

// Velocity along a frame's own x and y in m/s, then its yaw rate in rad/s.
using Twist = Eigen::Vector3d;

// Where a frame gets to, seen from where it began. The chord of an arc points half-way round it.
inline PlanarPose Travel(const Twist& twist, double seconds) {
  const double turn_rad = twist.z() * seconds;
  return {Eigen::Rotation2Dd(turn_rad / 2) * (twist.head<2>() * seconds), turn_rad};
}

// The twist that travels to `pose` in that time.
inline Twist TwistTo(const PlanarPose& pose, double seconds) {
  const Eigen::Vector2d chord_m = Eigen::Rotation2Dd(-pose.heading_rad / 2) * pose.position_m;
  return Twist(chord_m.x(), chord_m.y(), pose.heading_rad) / seconds;
}

// The velocity of the place `offset_m` of a frame that moves with `twist`.
inline Eigen::Vector2d VelocityAt(const Twist& twist, const Eigen::Vector2d& offset_m) {
  return twist.head<2>() + twist.z() * Eigen::Vector2d(-offset_m.y(), offset_m.x());
}

// The vehicle's own motion at one instant.
struct EgoState {
  PlanarPose pose;
  Eigen::Vector2d velocity_mps = Eigen::Vector2d::Zero();  // Over ground, along the vehicle's axes.
  double yaw_rate_radps = 0;
};

}  // namespace lookout
