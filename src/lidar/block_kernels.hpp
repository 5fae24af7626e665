#pragma once

#include <array>
#include <cstdint>

#include "lidar/decoded_packet.hpp"
#include "lidar/packet_format.hpp"

namespace lookout {

// A model's lasers, laid out by channel for vector loads.
struct ChannelTable {
  using Column = std::array<float, kChannelsPerBlock>;
  Column level_m_per_unit{};  // Of distance, along the sensor's level.
  Column rise_m_per_unit{};
  Column vertical_offset_m{};
  Column azimuth_correction_rad{};  // A few degrees at most.
  Column firing_fraction{};         // Of the block's period.
};

// Where the head pointed during one block. Only a whole degree needs trigonometry, and that is in a table.
struct BlockAim {
  float cos_whole = 1;
  float sin_whole = 0;
  float rest_rad = 0;  // From the whole degree to the block's azimuth.
  float step_rad = 0;  // Turned in the block's period.
};

// Fills `points` as DecodedPacket describes them.
void DecodeBlocks(const RawPacket& packet, bool dual_return, const ChannelTable& channels,
                  const std::array<BlockAim, kBlocksPerPacket>& aims,
                  std::array<Point, kSlotsPerPacket>& points);

}  // namespace lookout
