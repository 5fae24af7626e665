#pragma once

#include <Eigen/Geometry>
#include <array>

#include "core/motion/external_odometry.hpp"
#include "core/rays/imu_sample.hpp"
#include "lab/simulation/dice.hpp"
#include "lab/simulation/vehicle.hpp"

namespace lookout {

// Both of these are to be read when they are due: a vehicle that is driven does not remember its past.

class SimulatedImu {
 public:
  SimulatedImu(const SceneImu& imu, const Mount& mount, Dice dice);

  [[nodiscard]] Instant due() const { return due_; }

  // Of the mean over the last two periods, along the mount's axes.
  ImuSample Read(const Vehicle& vehicle);

 private:
  Duration period_;
  Eigen::Isometry3d mount_;
  Dice dice_;
  Eigen::Vector3f rate_bias_radps_;
  Eigen::Vector3f acceleration_bias_mps2_;
  Instant due_;
  std::array<Eigen::Isometry3d, 3> poses_;  // The newest last.
};

// It counts the turns of two wheels, so it knows nothing of sideways motion.
class SimulatedOdometer {
 public:
  SimulatedOdometer(const SceneWheels& wheels, Dice dice);

  [[nodiscard]] Instant due() const { return due_; }
  OdometrySample Read(const Vehicle& vehicle);

 private:
  SceneWheels wheels_;
  Dice dice_;
  double speed_scale_;
  double turn_scale_;
  Instant due_;
  Instant slips_until_;
  double slip_ = 0;  // The share by which the wheels then run ahead of the ground.
  Eigen::Isometry3d true_pose_;
  PlanarPose pose_;
};

}  // namespace lookout
