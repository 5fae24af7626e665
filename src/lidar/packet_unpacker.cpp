#include "lidar/packet_unpacker.hpp"

#include <cmath>

#include "geometry/angles.hpp"

namespace lookout {

PacketUnpacker::PacketUnpacker() {
  for (std::size_t degree = 0; degree < whole_degrees_.size(); ++degree) {
    const double angle_rad = Radians(static_cast<double>(degree));
    whole_degrees_[degree] = {.cos_whole = static_cast<float>(std::cos(angle_rad)),
                              .sin_whole = static_cast<float>(std::sin(angle_rad))};
  }
}

void PacketUnpacker::SetModel(const LidarModel& model) {
  for (std::size_t channel = 0; channel < kChannelsPerBlock; ++channel) {
    const Laser& laser = model.LaserOf(channel);
    channels_.level_m_per_unit[channel] = model.distance_unit_m * std::cos(laser.elevation_rad);
    channels_.rise_m_per_unit[channel] = model.distance_unit_m * std::sin(laser.elevation_rad);
    channels_.vertical_offset_m[channel] = laser.vertical_offset_m;
    channels_.azimuth_correction_rad[channel] = laser.azimuth_correction_rad;
    channels_.firing_fraction[channel] = model.firing_times_us[channel] / model.block_period_us;
    const std::uint8_t ring = model.RingOf(channel);
    for (std::size_t slot = channel; slot < kSlotsPerPacket; slot += kChannelsPerBlock) rings_[slot] = ring;
  }
}

void PacketUnpacker::Unpack(const ArrivedPacket& packet, DecodedPacket& decoded) const {
  constexpr float kUnitRad = kFullTurn<float> / kAzimuthUnitsPerTurn;
  std::array<BlockAim, kBlocksPerPacket> aims;
  for (std::size_t block = 0; block < kBlocksPerPacket; ++block) {
    const int azimuth = UnitsAhead(0, packet.raw.azimuth(block));
    float step_units = packet.usual_step_units;
    if (const std::size_t next = block + packet.blocks_per_step(); next < kBlocksPerPacket) {
      const int to_next = UnitsAhead(azimuth, packet.raw.azimuth(next));
      if (to_next <= kMaxStepUnits) step_units = static_cast<float>(to_next);
    }
    aims[block] = whole_degrees_[azimuth / kAzimuthUnitsPerDegree];
    aims[block].rest_rad = static_cast<float>(azimuth % kAzimuthUnitsPerDegree) * kUnitRad;
    aims[block].step_rad = step_units * kUnitRad;
    decoded.azimuths_rad[block] = static_cast<float>(azimuth) * kUnitRad;
  }
  DecodeBlocks(packet.raw, packet.dual_return, channels_, aims, decoded.points);
  decoded.rings = rings_;
}

}  // namespace lookout
