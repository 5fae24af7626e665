#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/time.hpp"
#include "lidar/packet_format.hpp"

namespace lookout {

// How far the head turns from one azimuth to reach another: within [0, a turn).
constexpr int UnitsAhead(int from, int to) {
  const int ahead = to - from;
  if (ahead < 0) return ahead + kAzimuthUnitsPerTurn;
  return ahead == kAzimuthUnitsPerTurn ? 0 : ahead;
}

// The shorter way round the hour from one stamp to another.
constexpr std::int64_t StampGapUs(std::uint32_t from_us, std::uint32_t to_us) {
  constexpr std::int64_t kHalfHour = kStampsPerHour / 2;
  return (std::int64_t{to_us} - from_us + 2 * kStampsPerHour + kHalfHour) % kStampsPerHour - kHalfHour;
}

// Twice what the slowest-firing model turns in a block at its top speed. A larger step is a jump over the
// part of the turn that the sensor is set not to send.
constexpr int kMaxStepUnits = 160;

// A data packet, and what it says of itself whatever its model.
struct ArrivedPacket {
  ArrivedPacket(std::span<const std::byte, kPacketBytes> payload, Instant arrival_time);

  [[nodiscard]] std::size_t blocks_per_step() const { return dual_return ? 2 : 1; }
  [[nodiscard]] std::size_t step_count() const { return kBlocksPerPacket / blocks_per_step(); }

  RawPacket raw;
  Instant arrival;
  std::uint64_t number = 0;
  bool one_bank = true;  // It has no block of lasers beyond the first 32.
  bool dual_return = false;
  float usual_step_units = 0;  // The mean, leaving out jumps.
  int jump_count = 0;
  int jump_units = 0;
};

}  // namespace lookout
