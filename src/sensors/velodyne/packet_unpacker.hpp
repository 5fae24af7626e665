#pragma once

#include <array>
#include <cstdint>

#include "core/rays/ray_batch.hpp"
#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/block_kernels.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "sensors/velodyne/spin_meter.hpp"

namespace lookout {

// The geometry of decoding: from a packet of a known model to its rays.
class PacketUnpacker {
 public:
  PacketUnpacker();

  void SetModel(const LidarModel& model);

  void Unpack(const ArrivedPacket& packet, const SpinMeter& spin, RayBatch& decoded) const;

 private:
  std::array<BlockAim, kAzimuthUnitsPerTurn / kAzimuthUnitsPerDegree> whole_degrees_;
  ChannelTables tables_;
  float last_firing_s_ = 0;  // From the start of a step.
  std::array<std::array<std::uint8_t, kChannelsPerBlock>, kMaxBanks> rings_{};
};

}  // namespace lookout
