#pragma once

#include <array>
#include <cstdint>

#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/block_kernels.hpp"
#include "sensors/velodyne/decoded_packet.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

// The geometry of decoding: from a packet of a known model to its points, rings and azimuths.
class PacketUnpacker {
 public:
  PacketUnpacker();

  void SetModel(const LidarModel& model);

  void Unpack(const ArrivedPacket& packet, DecodedPacket& decoded) const;

 private:
  std::array<BlockAim, kAzimuthUnitsPerTurn / kAzimuthUnitsPerDegree> whole_degrees_;
  ChannelTables tables_;
  std::array<std::array<std::uint8_t, kChannelsPerBlock>, kMaxBanks> rings_{};
};

}  // namespace lookout
