#pragma once

#include <Eigen/Geometry>
#include <limits>

#include "lab/simulation/solid.hpp"
#include "lab/simulation/world.hpp"

namespace lookout {

struct SensorPose {
  Eigen::Matrix3f rotation;  // From the sensor's axes to the scene's.
  Eigen::Vector3f position_m;
  Eigen::Vector3f velocity_mps;
};

// Knows where the vehicle of a scene is at any time.
class Vehicle {
 public:
  // It borrows the world.
  Vehicle(const Carrier& carrier, const World& world);

  // From `time_s` on it keeps this twist, and no longer moves as its scene says.
  void Drive(double time_s, const Twist& twist) { trajectory_.Redirect(time_s, twist); }

  // From the vehicle frame to the scene's.
  [[nodiscard]] Eigen::Isometry3d PoseAt(double time_s) const;

  [[nodiscard]] EgoState StateAt(double time_s) const;
  [[nodiscard]] Truth TruthAt(double time_s) const;

 private:
  friend class MountedSensor;

  [[nodiscard]] SensorPose OriginAt(const MotionState& state, double time_s) const;

  Carrier carrier_;
  const World& world_;
  Trajectory trajectory_;
};

// A mount on a vehicle, which it borrows.
class MountedSensor {
 public:
  MountedSensor(const Vehicle& vehicle, const Mount& mount)
      : vehicle_(vehicle), position_m_(mount.position_m), rotation_(mount.Rotation()) {}

  [[nodiscard]] SensorPose At(double time_s) const;

  // `beam` is in the sensor's frame.
  Ray InScene(const Ray& beam, double time_s) {
    if (std::abs(time_s - posed_s_) > kPoseLifeS) {
      pose_ = At(time_s);
      posed_s_ = time_s;
    }
    return {pose_.position_m + pose_.rotation * beam.origin +
                pose_.velocity_mps * static_cast<float>(time_s - posed_s_),
            pose_.rotation * beam.direction};
  }

 private:
  // For this long after it was posed, it only slides on at its velocity.
  static constexpr double kPoseLifeS = 1e-4;

  const Vehicle& vehicle_;
  Eigen::Vector3f position_m_;
  Eigen::Matrix3f rotation_;
  SensorPose pose_{};
  double posed_s_ = -std::numeric_limits<double>::infinity();
};

// A scene in motion, which all the sensors on its vehicle share.
struct LiveScene {
  explicit LiveScene(const Scene& scene) : world(scene), vehicle(scene.vehicle, world) {}
  LiveScene(const LiveScene&) = delete;
  LiveScene& operator=(const LiveScene&) = delete;

  World world;
  Vehicle vehicle;
};

}  // namespace lookout
