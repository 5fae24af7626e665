#include "sensors/velodyne/lidar_model.hpp"

#include <algorithm>
#include <cmath>

namespace lookout {

Lasers WithVerticalOffsets(Lasers lasers, float focal_distance_m) {
  for (Laser& laser : lasers) laser.vertical_offset_m = -focal_distance_m * std::tan(laser.elevation_rad);
  return lasers;
}

std::vector<std::string_view> LidarModelNames() {
  std::vector<std::string_view> names;
  for (const LidarModel& model : LidarModels()) {
    if (&model == FindLidarModel(model.name)) names.push_back(model.name);
  }
  return names;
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
  Lasers rising = lasers;
  std::ranges::sort(rising, {}, &Laser::elevation_rad);
  for (const Laser& laser : rising) {
    beams.elevations_rad.push_back(laser.elevation_rad);
    beams.origin_heights_m.push_back(laser.vertical_offset_m);
    beams.azimuth_spread_rad = std::max(beams.azimuth_spread_rad, std::abs(laser.azimuth_correction_rad));
  }
  return beams;
}

}  // namespace lookout
