#include "sensors/ouster/imu_packet.hpp"

#include <array>

#include "core/geometry/angles.hpp"
#include "sensors/common/imu_units.hpp"
#include "sensors/common/little_endian.hpp"

namespace lookout::ouster {
namespace {

// ACCEL32_GYRO32_NMEA: the samples follow an NMEA sentence, and each begins as a column does.
constexpr std::size_t kImuSamplesOffset = kHeaderBytes + 100;
constexpr std::size_t kImuSampleBytes = 36;
constexpr std::size_t kImuReadingOffset = 12;

struct ImuReading {
  ImuReading(std::span<const std::byte> bytes, std::size_t offset) {
    const auto values = LoadLittle<std::array<float, 6>>(bytes, offset);
    acceleration = {values[0], values[1], values[2]};
    rate = {values[3], values[4], values[5]};
  }

  Eigen::Vector3f acceleration;
  Eigen::Vector3f rate;
};

bool AreClose(std::uint64_t first_ns, std::uint64_t second_ns, Duration within) {
  const Duration gap = StampGap(first_ns, second_ns);
  return -within <= gap && gap <= within;
}

// It has no magic number, so its content must be plausible.
bool IsLegacyImuPacket(std::span<const std::byte> datagram) {
  constexpr std::uint64_t kYear2100Ns = 4'102'444'800'000'000'000;
  constexpr float kMostG = 100;
  constexpr float kMostDegreesPerS = 10'000;
  if (datagram.size() != kLegacyImuBytes) return false;
  const auto stamp_ns = LoadLittle<std::uint64_t>(datagram, kLegacyRateStampOffset);
  const ImuReading reading(datagram, kLegacyReadingOffset);
  const float acceleration_g = reading.acceleration.norm();
  return stamp_ns < kYear2100Ns &&
         AreClose(LoadLittle<std::uint64_t>(datagram, kLegacyAccelerationStampOffset), stamp_ns,
                  std::chrono::milliseconds(10)) &&
         acceleration_g > 0 && acceleration_g < kMostG && reading.rate.norm() < kMostDegreesPerS;
}

std::size_t ImuSampleCount(std::span<const std::byte> datagram) {
  constexpr std::size_t kOverheadBytes = kImuSamplesOffset + kFooterBytes;
  if (datagram.size() < kOverheadBytes || LoadLittle<PacketType>(datagram, 0) != PacketType::kImu) return 0;
  const std::size_t bytes = datagram.size() - kOverheadBytes;
  return bytes % kImuSampleBytes == 0 && bytes <= kMaxImuSamples * kImuSampleBytes ? bytes / kImuSampleBytes
                                                                                   : 0;
}

}  // namespace

bool IsImuPacket(std::span<const std::byte> datagram) {
  return IsLegacyImuPacket(datagram) || ImuSampleCount(datagram) > 0;
}

void ReadImuPacket(std::span<const std::byte> packet, const Metadata& unit, const SensorClock& clock,
                   Instant arrival, std::vector<ImuSample>& samples) {
  if (packet.size() == kLegacyImuBytes) {
    // The gyro's stamp is taken, as a late rate harms the pose more than a late acceleration.
    const auto stamp_ns = LoadLittle<std::uint64_t>(packet, kLegacyRateStampOffset);
    const ImuReading reading(packet, kLegacyReadingOffset);
    samples.push_back({clock.MapAlongside(StampOfNanoseconds(stamp_ns), arrival), arrival,
                       unit.imu_to_sensor * reading.rate * Radians(1.0F),
                       unit.imu_to_sensor * reading.acceleration * kMps2PerG});
    return;
  }
  if (!unit.profile->is_legacy && Identity::Of(packet, unit.header).serial != unit.identity.serial) return;

  // From the newest back, so that the samples keep their spacing whatever the clock makes of that one.
  std::optional<std::uint64_t> newest_ns;
  for (std::size_t i = ImuSampleCount(packet); i-- > 0;) {
    const auto sample = packet.subspan(kImuSamplesOffset + i * kImuSampleBytes, kImuSampleBytes);
    if ((LoadLittle<std::uint16_t>(sample, kColumnStatusOffset) & 1U) == 0) continue;
    const auto stamp_ns = LoadLittle<std::uint64_t>(sample, 0);
    if (!newest_ns) newest_ns = stamp_ns;
    const ImuReading reading(sample, kImuReadingOffset);
    if (stamp_ns > *newest_ns || !AreClose(stamp_ns, *newest_ns, std::chrono::milliseconds(200)) ||
        !reading.acceleration.allFinite() || !reading.rate.allFinite())
      continue;
    const Instant newest = clock.MapAlongside(StampOfNanoseconds(*newest_ns), arrival);
    samples.insert(samples.begin(),
                   {newest - StampGap(stamp_ns, *newest_ns), arrival, unit.imu_to_sensor * reading.rate,
                    unit.imu_to_sensor * reading.acceleration});
  }
}

}  // namespace lookout::ouster
