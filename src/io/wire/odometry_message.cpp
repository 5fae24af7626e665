#include "io/wire/odometry_message.hpp"

#include <algorithm>
#include <limits>

namespace lookout {
namespace {

Instant StampOf(const v1::Odometry& message, Duration unix_offset) {
  const Duration stamp(message.has_unix_ns() ? message.unix_ns() : message.monotonic_ns());
  return Instant(std::clamp(stamp, -kFarthestStamp, kFarthestStamp) -
                 (message.has_unix_ns() ? unix_offset : Duration()));
}

Twist ToTwist(const v1::Odometry::Twist& message) { return {message.x(), message.y(), message.yaw_rate()}; }

void FillTwist(const Twist& twist, v1::Odometry::Twist& message) {
  message.set_x(twist.x());
  message.set_y(twist.y());
  message.set_yaw_rate(twist.z());
}

}  // namespace

OdometrySample ToSample(const v1::Odometry& message, Instant arrival, Duration unix_offset) {
  OdometrySample sample{.time = arrival, .arrival = arrival, .pose = {}, .twist = {}};
  if (!message.has_pose() || message.stamp_case() == v1::Odometry::STAMP_NOT_SET) {
    sample.pose.heading_rad = std::numeric_limits<double>::quiet_NaN();
    return sample;
  }
  sample.time = StampOf(message, unix_offset);
  sample.pose = {.position_m = {message.pose().x(), message.pose().y()},
                 .heading_rad = message.pose().heading()};
  if (message.has_twist()) sample.twist = ToTwist(message.twist());
  return sample;
}

v1::Odometry ToMessage(const OdometrySample& sample) {
  v1::Odometry message;
  message.set_monotonic_ns(sample.time.time_since_epoch().count());
  message.mutable_pose()->set_x(sample.pose.position_m.x());
  message.mutable_pose()->set_y(sample.pose.position_m.y());
  message.mutable_pose()->set_heading(sample.pose.heading_rad);
  if (sample.twist) FillTwist(*sample.twist, *message.mutable_twist());
  return message;
}

ImuSample ToImuSample(const v1::Odometry& message, Instant arrival, Duration unix_offset) {
  const v1::Odometry::Imu& imu = message.imu();
  ImuSample sample{.time = StampOf(message, unix_offset),
                   .arrival = arrival,
                   .rate_radps = {imu.rate_x(), imu.rate_y(), imu.rate_z()},
                   .acceleration_mps2 = {imu.acceleration_x(), imu.acceleration_y(), imu.acceleration_z()}};
  if (message.stamp_case() == v1::Odometry::STAMP_NOT_SET)
    sample.rate_radps.fill(std::numeric_limits<float>::quiet_NaN());
  return sample;
}

v1::Odometry ToMessage(const ImuSample& sample) {
  v1::Odometry message;
  message.set_monotonic_ns(sample.time.time_since_epoch().count());
  v1::Odometry::Imu& imu = *message.mutable_imu();
  imu.set_rate_x(sample.rate_radps.x());
  imu.set_rate_y(sample.rate_radps.y());
  imu.set_rate_z(sample.rate_radps.z());
  imu.set_acceleration_x(sample.acceleration_mps2.x());
  imu.set_acceleration_y(sample.acceleration_mps2.y());
  imu.set_acceleration_z(sample.acceleration_mps2.z());
  return message;
}

MotionCommand ToCommand(const v1::Odometry& message, Instant arrival, Duration unix_offset) {
  MotionCommand command{
      .time = StampOf(message, unix_offset), .arrival = arrival, .twist = ToTwist(message.commanded())};
  if (message.stamp_case() == v1::Odometry::STAMP_NOT_SET)
    command.twist.fill(std::numeric_limits<double>::quiet_NaN());
  return command;
}

v1::Odometry ToMessage(const MotionCommand& command) {
  v1::Odometry message;
  message.set_monotonic_ns(command.time.time_since_epoch().count());
  FillTwist(command.twist, *message.mutable_commanded());
  return message;
}

}  // namespace lookout
