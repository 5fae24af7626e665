#include "sensors/velodyne/packet_unpacker.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/geometry/angles.hpp"

namespace lookout {

PacketUnpacker::PacketUnpacker() {
  for (std::size_t degree = 0; degree < whole_degrees_.size(); ++degree) {
    const double angle_rad = Radians(static_cast<double>(degree));
    whole_degrees_[degree] = {.cos_whole = static_cast<float>(std::cos(angle_rad)),
                              .sin_whole = static_cast<float>(std::sin(angle_rad))};
  }
}

void PacketUnpacker::SetModel(const LidarModel& model) {
  last_firing_s_ = 1e-6F * model.firing_times_us.back();
  tables_.distance_unit_m = model.distance_unit_m;
  tables_.has_unit_corrections = std::ranges::any_of(model.lasers, [](const Laser& laser) {
    return laser.range_correction_m != 0 || laser.leftward_offset_m != 0 || laser.near_x_correction_m != 0 ||
           laser.near_y_correction_m != 0;
  });
  for (std::size_t index = 0; index < model.channel_count(); ++index) {
    const Laser& laser = model.LaserOf(index);
    const float level = std::cos(laser.elevation_rad);
    const float rise = std::sin(laser.elevation_rad);
    const std::size_t channel = index % kChannelsPerBlock;
    ChannelTable& bank = tables_.banks[index / kChannelsPerBlock];
    bank.level_m_per_unit[channel] = model.distance_unit_m * level;
    bank.rise_m_per_unit[channel] = model.distance_unit_m * rise;
    bank.level[channel] = level;
    bank.rise[channel] = rise;
    bank.firing_s[channel] = 1e-6F * model.firing_times_us[index];
    bank.height_m[channel] = laser.vertical_offset_m + laser.range_correction_m * rise;
    bank.azimuth_correction_rad[channel] = laser.azimuth_correction_rad;
    bank.firing_fraction[channel] = model.firing_times_us[index] / model.step_period_us;
    bank.level_m[channel] = laser.range_correction_m * level;
    bank.leftward_offset_m[channel] = laser.leftward_offset_m;
    bank.near_x_correction_m[channel] = laser.near_x_correction_m;
    bank.near_y_correction_m[channel] = laser.near_y_correction_m;
    rings_[index / kChannelsPerBlock][channel] = model.RingOf(index);
  }
}

void PacketUnpacker::Unpack(const ArrivedPacket& packet, const SpinMeter& spin, RayBatch& decoded) const {
  constexpr float kUnitRad = kFullTurn<float> / kAzimuthUnitsPerTurn;
  std::array<BlockAim, kBlocksPerPacket> aims;
  const std::size_t stride = packet.layout.blocks_per_step();
  // From the last block back, as times count from there.
  for (std::size_t block = kBlocksPerPacket; block-- > 0;) {
    const int azimuth = packet.azimuth(block);
    float step_units = packet.usual_step_units;
    float before_s = last_firing_s_;
    if (const std::size_t next = block + stride; next < packet.used_blocks) {
      const int to_next = UnitsAhead(azimuth, packet.raw.azimuth(next));
      const bool is_jump = to_next > kMaxStepUnits;
      if (!is_jump) step_units = static_cast<float>(to_next);
      const double gap_us = is_jump ? to_next / spin.units_per_us() : spin.step_period_us();
      before_s = aims[next].before_s + 1e-6F * static_cast<float>(gap_us);
    }
    aims[block] = whole_degrees_[azimuth / kAzimuthUnitsPerDegree];
    aims[block].rest_rad = static_cast<float>(azimuth % kAzimuthUnitsPerDegree) * kUnitRad;
    aims[block].step_rad = step_units * kUnitRad;
    aims[block].before_s = before_s;
    const std::size_t bank = block < packet.used_blocks ? packet.raw.bank(block) : 0;
    std::memcpy(&decoded.rings[block * kChannelsPerBlock], rings_[bank].data(), kChannelsPerBlock);
  }
  decoded.azimuths = {static_cast<float>(packet.azimuth(0)) * kUnitRad,
                      static_cast<float>(packet.azimuth(kBlocksPerPacket - 1)) * kUnitRad};
  DecodeBlocks(packet.raw, packet.layout, tables_, aims, decoded);
}

}  // namespace lookout
