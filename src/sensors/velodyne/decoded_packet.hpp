#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/time.hpp"
#include "core/geometry/point.hpp"

namespace lookout {

constexpr std::size_t kPacketBytes = 1206;
constexpr std::size_t kBlocksPerPacket = 12;
constexpr std::size_t kChannelsPerBlock = 32;
constexpr std::size_t kSlotsPerPacket = kBlocksPerPacket * kChannelsPerBlock;

// The returns of one data packet in the sensor's frame, at 32 x block + channel.
struct DecodedPacket {
  // NaN where nothing came back, and for the second of two equal echoes. Intensity is the sensor's byte.
  std::array<Point, kSlotsPerPacket> points{};
  std::array<std::uint8_t, kSlotsPerPacket> rings{};

  // The head's angle at each block as the sensor counts it: clockwise from x, within [0, 2 pi).
  std::array<float, kBlocksPerPacket> azimuths_rad{};
  // The turn that each block belongs to, from 0. A turn begins where the azimuth wraps.
  std::array<std::uint32_t, kBlocksPerPacket> turns{};

  std::uint64_t number = 0;  // Counts the stream's data packets from 0.
  Instant time;              // Of the last firing, on the host's clock. It never runs backwards.
  Instant arrival;
  Duration turn_period{};  // As measured lately.
};

}  // namespace lookout
