#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/rays/imu_sample.hpp"
#include "sensors/common/sensor_clock.hpp"
#include "sensors/ouster/metadata.hpp"

namespace lookout::ouster {

// A legacy packet is the stamps of read-out, accelerometer and gyro, then g and degrees a second.
constexpr std::size_t kLegacyImuBytes = 48;
constexpr std::size_t kLegacyAccelerationStampOffset = 8;
constexpr std::size_t kLegacyRateStampOffset = 16;
constexpr std::size_t kLegacyReadingOffset = 24;

constexpr std::size_t kMaxImuSamples = 64;  // In one packet.

// Of either format.
bool IsImuPacket(std::span<const std::byte> datagram);

// Puts the valid samples of an IMU packet into `samples`, which is empty, unless its header names another
// unit.
void ReadImuPacket(std::span<const std::byte> packet, const Metadata& unit, const SensorClock& clock,
                   Instant arrival, std::vector<ImuSample>& samples);

}  // namespace lookout::ouster
