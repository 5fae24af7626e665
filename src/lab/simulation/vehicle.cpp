#include "lab/simulation/vehicle.hpp"

#include <cmath>

namespace lookout {
namespace {

constexpr float kWheelbaseM = 1;
constexpr float kTrackM = 0.6F;

Eigen::Matrix3f Rocking(float amplitude_rad, float period_s, const Eigen::Vector3f& axis, double time_s) {
  const auto share = static_cast<float>(std::sin(kFullTurn<double> * time_s / period_s));
  return Eigen::AngleAxisf(amplitude_rad * share, axis).matrix();
}

}  // namespace

Vehicle::Vehicle(const Carrier& carrier, const World& world)
    : carrier_(carrier), world_(world), trajectory_(carrier.motion) {}

SensorPose Vehicle::OriginAt(const MotionState& state, double time_s) const {
  const Stance stance = world_.OnGround(state, kWheelbaseM, true);
  const Eigen::Vector2f place_m = stance.position_m.head<2>();
  const Eigen::Vector2f left(-stance.forward.y(), stance.forward.x());
  const float bank =
      (world_.ReliefAt(place_m + left * kTrackM / 2) - world_.ReliefAt(place_m - left * kTrackM / 2)) /
      kTrackM;

  const Eigen::Vector3f ahead =
      Eigen::Vector3f(stance.forward.x(), stance.forward.y(), stance.slope.x()).normalized();
  const Eigen::Vector3f up =
      ahead.cross(Eigen::Vector3f(left.x(), left.y(), world_.slope().dot(left) + bank)).normalized();
  Eigen::Matrix3f attitude;
  attitude << ahead, up.cross(ahead), up;
  if (carrier_.pitch_amplitude_rad != 0)
    attitude *=
        Rocking(carrier_.pitch_amplitude_rad, carrier_.pitch_period_s, Eigen::Vector3f::UnitY(), time_s);
  if (carrier_.roll_amplitude_rad != 0)
    attitude *=
        Rocking(carrier_.roll_amplitude_rad, carrier_.roll_period_s, Eigen::Vector3f::UnitX(), time_s);
  return {attitude, stance.position_m, stance.velocity_mps};
}

Eigen::Isometry3d Vehicle::PoseAt(double time_s) const {
  const MotionState state = trajectory_.At(time_s);
  const SensorPose origin = OriginAt(state, time_s);
  return Eigen::Translation3d(state.pose.position_m.x(), state.pose.position_m.y(), origin.position_m.z()) *
         Eigen::Quaterniond(origin.rotation.cast<double>()).normalized();
}

EgoState Vehicle::StateAt(double time_s) const {
  constexpr double kStepS = 1e-4;
  const MotionState state = trajectory_.At(time_s);
  const double turned_rad = trajectory_.At(time_s + kStepS).pose.heading_rad - state.pose.heading_rad;
  return {.pose = state.pose,
          .velocity_mps = Eigen::Rotation2Dd(-state.pose.heading_rad) * state.velocity_mps,
          .yaw_rate_radps = WrapAngle(turned_rad) / kStepS};
}

Truth Vehicle::TruthAt(double time_s) const {
  const EgoState ego = StateAt(time_s);
  const Eigen::Isometry3d pose = PoseAt(time_s);
  return {.objects = world_.ObjectsAt(time_s, ego.pose, static_cast<float>(pose.translation().z())),
          .ego = ego,
          .pose = pose};
}

SensorPose MountedSensor::At(double time_s) const {
  const SensorPose origin = vehicle_.OriginAt(vehicle_.trajectory_.At(time_s), time_s);
  return {origin.rotation * rotation_, origin.position_m + origin.rotation * position_m_,
          origin.velocity_mps};
}

}  // namespace lookout
