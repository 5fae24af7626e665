#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lidar/beam_layout.hpp"
#include "lidar/decoded_packet.hpp"

namespace lookout {

// What a calibration file says of one laser. With the head at azimuth a (clockwise from x), t = a -
// azimuth_correction and e its elevation, range r lies at (r cos e cos t, -r cos e sin t, r sin e + offset).
struct Laser {
  float elevation_rad = 0;
  float azimuth_correction_rad = 0;
  float vertical_offset_m = 0;
};

// All that sets one kind of Velodyne apart from another.
struct LidarModel {
  std::string_view name;
  std::uint8_t product = 0;               // The last byte of its packets.
  std::uint8_t old_firmware_product = 0;  // What early units send there instead.
  float distance_unit_m = 0;
  double block_period_us = 0;  // From one block to the next; in dual return, from one pair to the next.
  std::array<float, kChannelsPerBlock> firing_times_us{};    // By channel, from the start of the block.
  boost::container::static_vector<Laser, kMaxRings> lasers;  // In the order of the channels.

  // Sixteen lasers fire twice in a block.
  [[nodiscard]] const Laser& LaserOf(std::size_t channel) const { return lasers[channel % lasers.size()]; }
  [[nodiscard]] std::uint8_t RingOf(std::size_t channel) const;
  [[nodiscard]] BeamLayout Beams() const;

  [[nodiscard]] double PacketPeriodUs(bool dual_return = false) const {
    return block_period_us * kBlocksPerPacket / (dual_return ? 2 : 1);
  }
};

// They last as long as the program.
std::span<const LidarModel> LidarModels();

// Null if there is none of that name.
const LidarModel* FindLidarModel(std::string_view name);

}  // namespace lookout
