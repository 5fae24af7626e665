#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/rays/beam_layout.hpp"
#include "sensors/velodyne/packet_layout.hpp"

namespace lookout {

// What a calibration file says of one laser. With the head at azimuth a (clockwise from x), t = a -
// azimuth_correction and e its elevation, range r lies at (r cos e cos t, -r cos e sin t, r sin e + offset).
struct Laser {
  float elevation_rad = 0;
  float azimuth_correction_rad = 0;
  float vertical_offset_m = 0;

  // The rest is for the HDL-64E, whose units all differ.
  float leftward_offset_m = 0;
  float range_correction_m = 0;  // Added to the distance that is sent.
  // What is added on top of that close by, in x and in y. It fades to nothing at 25 m.
  float near_x_correction_m = 0;
  float near_y_correction_m = 0;
};

constexpr std::size_t kMaxLasers = 128;

// In the order of the channels, bank after bank.
using Lasers = boost::container::static_vector<Laser, kMaxLasers>;

// The beams cross the sensor's level at `focal_distance_m` from its axis, not on the axis.
Lasers WithVerticalOffsets(Lasers lasers, float focal_distance_m);

// All that sets one kind of Velodyne apart from another. Generations of one kind share a name.
struct LidarModel {
  std::string_view name;
  std::string_view twin{};  // The model that it passes for, if their packets are the same.
  Framing framing = Framing::kOneBank;
  std::uint8_t product = 0;                     // The last byte of its packets.
  std::uint8_t old_firmware_product = product;  // What early units send there instead.
  float distance_unit_m = 0;
  double step_period_us = 0;  // From one azimuth in its packets to the next.
  double period_spread = 0;   // The share by which firmware versions differ from that.
  // By channel, bank after bank, from the start of the step.
  boost::container::static_vector<float, kMaxLasers> firing_times_us{};
  float focal_distance_m = 0;
  Lasers lasers{};  // None if every unit has its own.

  [[nodiscard]] bool needs_calibration() const { return lasers.empty(); }
  [[nodiscard]] std::string_view family() const { return twin.empty() ? name : twin; }
  [[nodiscard]] std::size_t channel_count() const { return firing_times_us.size(); }

  // Sixteen lasers fire twice in a block.
  [[nodiscard]] const Laser& LaserOf(std::size_t channel) const { return lasers[channel % lasers.size()]; }
  [[nodiscard]] std::uint8_t RingOf(std::size_t channel) const;
  [[nodiscard]] BeamLayout Beams() const;

  [[nodiscard]] double PacketPeriodUs(bool dual_return = false) const {
    return step_period_us * static_cast<double>(PacketLayout{framing, dual_return}.step_count());
  }
};

// They last as long as the program.
std::span<const LidarModel> LidarModels();

// Each of them once.
std::vector<std::string_view> LidarModelNames();

// Null if there is none of that name.
const LidarModel* FindLidarModel(std::string_view name);

}  // namespace lookout
