#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/base/time.hpp"
#include "sensors/velodyne/packet_format.hpp"
#include "sensors/velodyne/packet_layout.hpp"

namespace lookout {

// How far the head turns from one azimuth to reach another: within [0, a turn).
constexpr int UnitsAhead(int from, int to) {
  const int ahead = to - from;
  if (ahead < 0) return ahead + kAzimuthUnitsPerTurn;
  return ahead == kAzimuthUnitsPerTurn ? 0 : ahead;
}

// Twice what the slowest-firing model turns in a block at its top speed. A larger step is a jump over the
// part of the turn that the sensor is set not to send.
constexpr int kMaxStepUnits = 160;

// A data packet, and what it says of itself whatever its model.
struct ArrivedPacket {
  ArrivedPacket(std::span<const std::byte, kPacketBytes> payload, Instant arrival_time);

  // Within [0, a turn). An unused block has that of the last used one.
  [[nodiscard]] int azimuth(std::size_t block) const {
    return UnitsAhead(0, raw.azimuth(std::min(block, used_blocks - 1)));
  }

  RawPacket raw;
  Instant arrival;
  PacketLayout layout;
  std::size_t used_blocks;
  std::uint8_t product;    // 0 if it has none.
  std::uint32_t stamp_us;  // Made from the arrival if it has none.
  std::uint64_t number = 0;
  float usual_step_units = 0;  // The mean, leaving out jumps.
  int jump_count = 0;
  int jump_units = 0;
};

}  // namespace lookout
