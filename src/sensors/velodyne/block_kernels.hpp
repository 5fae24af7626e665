#pragma once

#include <array>
#include <cstdint>

#include "core/rays/ray_batch.hpp"
#include "sensors/velodyne/packet_layout.hpp"

namespace lookout {

// A bank of lasers, laid out by channel for vector loads.
struct ChannelTable {
  using Column = std::array<float, kChannelsPerBlock>;
  Column level{};  // Of the direction.
  Column rise{};
  Column firing_s{};          // From the start of the step.
  Column level_m_per_unit{};  // Of distance, along the sensor's level.
  Column rise_m_per_unit{};
  Column height_m{};                // At distance 0.
  Column azimuth_correction_rad{};  // 15 degrees at most.
  Column firing_fraction{};         // Of the step's period.

  Column level_m{};  // At distance 0.
  Column leftward_offset_m{};
  Column near_x_correction_m{};
  Column near_y_correction_m{};
};

struct ChannelTables {
  std::array<ChannelTable, kMaxBanks> banks;
  float distance_unit_m = 0;
  bool has_unit_corrections = false;  // Without them, the last four columns are not read.
};

// Where the head pointed during one block. Only a whole degree needs trigonometry, and that is in a table.
struct BlockAim {
  float cos_whole = 1;
  float sin_whole = 0;
  float rest_rad = 0;  // From the whole degree to the block's azimuth.
  float step_rad = 0;  // Turned in the step's period.
  float before_s = 0;  // From the start of its step to the packet's last firing.
};

// Fills the points and aims of `rays`, which has a slot for each of the packet's.
void DecodeBlocks(const RawPacket& packet, const PacketLayout& layout, const ChannelTables& tables,
                  const std::array<BlockAim, kBlocksPerPacket>& aims, RayBatch& rays);

}  // namespace lookout
