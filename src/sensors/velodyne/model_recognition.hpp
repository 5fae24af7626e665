#pragma once

#include "sensors/velodyne/arrived_packet.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

// The product byte narrows the choice of model but cannot make it: an early VLP-16 calls itself an HDL-32E.
// The spacing of the stamps settles it.

// What is kept of a packet to judge a later one.
struct PacketMark {
  explicit PacketMark(const ArrivedPacket& packet);

  std::uint32_t stamp_us;
  std::uint16_t azimuth;  // Of the first block.
  std::uint8_t product;
  PacketLayout layout;
};

bool CouldHaveSent(const LidarModel& model, const ArrivedPacket& packet);

// Whether one sensor of this model sent both, with few packets or none between them.
bool Follows(const LidarModel& model, const PacketMark& earlier, const ArrivedPacket& packet);

// Whether so many packets of this model would fit between them that their spacing says nothing.
bool AreTooFarApartToTell(const LidarModel& model, const PacketMark& earlier, const ArrivedPacket& packet);

// Whether `packet` is `newest` again, or was overtaken by it on the way.
bool IsRepeated(const PacketMark& newest, const ArrivedPacket& packet);

// The one model for which `packet` follows `earlier`; null if there is none or there are several.
const LidarModel* RecogniseModel(const PacketMark& earlier, const ArrivedPacket& packet);

// The best that can be said of a packet with no neighbour; null if no model could have sent it.
const LidarModel* GuessModel(const ArrivedPacket& packet);

}  // namespace lookout
