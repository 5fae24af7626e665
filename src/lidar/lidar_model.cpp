#include "lidar/lidar_model.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "geometry/angles.hpp"

namespace lookout {
namespace {

// The beams cross the sensor's level at `focal_distance_m` from its axis, not on the axis.
auto FanOfLasers(double focal_distance_m, std::initializer_list<double> elevations_deg) {
  decltype(LidarModel::lasers) lasers;
  for (const double degrees : elevations_deg) {
    const double elevation_rad = Radians(degrees);
    lasers.push_back({.elevation_rad = static_cast<float>(elevation_rad),
                      .vertical_offset_m = static_cast<float>(-focal_distance_m * std::tan(elevation_rad))});
  }
  return lasers;
}

// Lasers fire one by one, in sequences that each end with a pause to recharge.
auto FiringTimes(float laser_period_us, std::size_t sequence_lasers, float sequence_period_us) {
  decltype(LidarModel::firing_times_us) times_us{};
  for (std::size_t channel = 0; channel < times_us.size(); ++channel) {
    const std::size_t sequence = channel / sequence_lasers;
    times_us[channel] = sequence_period_us * sequence + laser_period_us * (channel % sequence_lasers);
  }
  return times_us;
}

}  // namespace

std::span<const LidarModel> LidarModels() {
  static const std::array models{
      LidarModel{
          .name = "vlp-16",
          .product = 0x22,
          .old_firmware_product = 0x21,
          .distance_unit_m = 0.002F,
          .block_period_us = 110.592,
          .firing_times_us = FiringTimes(2.304F, 16, 55.296F),
          .lasers = FanOfLasers(0.04191, {-15, 1, -13, 3, -11, 5, -9, 7, -7, 9, -5, 11, -3, 13, -1, 15}),
      },
      LidarModel{
          .name = "hdl-32e",
          .product = 0x21,
          .old_firmware_product = 0x21,
          .distance_unit_m = 0.002F,
          .block_period_us = 46.08,
          .firing_times_us = FiringTimes(1.152F, 32, 46.08F),
          .lasers = FanOfLasers(0.02883, {-30.67, -9.33, -29.33, -8.00, -28.00, -6.67, -26.67, -5.33,  //
                                          -25.33, -4.00, -24.00, -2.67, -22.67, -1.33, -21.33, 0.00,   //
                                          -20.00, 1.33,  -18.67, 2.67,  -17.33, 4.00,  -16.00, 5.33,   //
                                          -14.67, 6.67,  -13.33, 8.00,  -12.00, 9.33,  -10.67, 10.67}),
      },
  };
  return models;
}

const LidarModel* FindLidarModel(std::string_view name) {
  const auto models = LidarModels();
  const auto found = std::ranges::find(models, name, &LidarModel::name);
  return found == models.end() ? nullptr : &*found;
}

std::uint8_t LidarModel::RingOf(std::size_t channel) const {
  const float own_rad = LaserOf(channel).elevation_rad;
  return std::ranges::count_if(lasers, [&](const Laser& other) { return other.elevation_rad < own_rad; });
}

BeamLayout LidarModel::Beams() const {
  BeamLayout beams;
  for (const Laser& laser : lasers) {
    beams.elevations_rad.push_back(laser.elevation_rad);
    beams.azimuth_spread_rad = std::max(beams.azimuth_spread_rad, std::abs(laser.azimuth_correction_rad));
  }
  std::ranges::sort(beams.elevations_rad);
  return beams;
}

}  // namespace lookout
