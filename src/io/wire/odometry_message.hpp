#pragma once

#include "core/motion/external_odometry.hpp"
#include "core/perception/motion_command.hpp"
#include "core/rays/imu_sample.hpp"
#include "lookout/v1/odometry.pb.h"

namespace lookout {

// The year 2116. Two times within this of zero can be added without overflow.
constexpr Duration kFarthestStamp = Duration::max() / 2;

// A message that lacks its stamp or its pose gives a pose of NaN, which Perception counts as invalid.
OdometrySample ToSample(const v1::Odometry& message, Instant arrival, Duration unix_offset);

// Without its stamp, its rates are NaN.
ImuSample ToImuSample(const v1::Odometry& message, Instant arrival, Duration unix_offset);

// Without its stamp, its twist is NaN.
MotionCommand ToCommand(const v1::Odometry& message, Instant arrival, Duration unix_offset);

// Stamped on the monotonic clock.
v1::Odometry ToMessage(const OdometrySample& sample);
v1::Odometry ToMessage(const ImuSample& sample);
v1::Odometry ToMessage(const MotionCommand& command);

}  // namespace lookout
