#pragma once

#include <Eigen/Geometry>

#include "core/base/time.hpp"
#include "core/geometry/pose.hpp"

namespace lookout {

using Vector6d = Eigen::Matrix<double, 6, 1>;
using Matrix6d = Eigen::Matrix<double, 6, 6>;

// About the vector, by its length.
inline Eigen::Quaterniond RotationBy(const Eigen::Vector3d& turn_rad) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(
      turn_rad.norm(), turn_rad.isZero(0) ? Eigen::Vector3d::UnitZ() : turn_rad.normalized()));
}

// The vehicle's pose in the map's frame at one instant, and its twist along its own axes.
struct Kinematics {
  Instant time;
  Eigen::Vector3d position_m = Eigen::Vector3d::Zero();
  Eigen::Quaterniond attitude = Eigen::Quaterniond::Identity();
  Eigen::Vector3d velocity_mps = Eigen::Vector3d::Zero();
  Eigen::Vector3d rate_radps = Eigen::Vector3d::Zero();

  // If the twist stays as it is.
  [[nodiscard]] Kinematics At(Instant when) const {
    const double seconds = Seconds(when - time);
    const Eigen::Quaterniond half_turn = RotationBy(rate_radps * seconds / 2);
    return {when, position_m + attitude * (half_turn * velocity_mps * seconds),
            (attitude * half_turn * half_turn).normalized(), velocity_mps, rate_radps};
  }

  // A step is a shift and then a turn, along the vehicle's axes.
  void Move(const Vector6d& step) {
    position_m += attitude * step.head<3>();
    attitude = (attitude * RotationBy(step.tail<3>())).normalized();
  }

  [[nodiscard]] Vector6d StepTo(const Kinematics& other) const {
    const Eigen::AngleAxisd turn(attitude.conjugate() * other.attitude);
    return (Vector6d() << attitude.conjugate() * (other.position_m - position_m), turn.axis() * turn.angle())
        .finished();
  }

  void Accelerate(const Vector6d& change) {
    velocity_mps += change.head<3>();
    rate_radps += change.tail<3>();
  }

  [[nodiscard]] PlanarPose FromAbove() const {
    const Eigen::Vector3d ahead = attitude * Eigen::Vector3d::UnitX();
    return {position_m.head<2>(), std::atan2(ahead.y(), ahead.x())};
  }

  // The attitude without the heading: it turns the vehicle's axes into level ones.
  [[nodiscard]] Eigen::Quaterniond Tilt() const {
    return Eigen::AngleAxisd(-FromAbove().heading_rad, Eigen::Vector3d::UnitZ()) * attitude;
  }
};

}  // namespace lookout
