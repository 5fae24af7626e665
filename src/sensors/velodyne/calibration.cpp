#include "sensors/velodyne/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/angles.hpp"

namespace lookout {
namespace {

bool CouldHaveLasers(const LidarModel& model, const Lasers& lasers) {
  // More than units of a model differ, and less than models do.
  constexpr float kLeewayRad = Radians(1.5F);
  if (model.needs_calibration()) {
    // An HDL-64E's lower bank looks down. This keeps out the unused entries of a smaller model's file.
    return lasers.size() == model.channel_count() &&
           std::all_of(lasers.begin() + kChannelsPerBlock, lasers.end(),
                       [](const Laser& laser) { return laser.elevation_rad < -kLeewayRad; });
  }
  return std::ranges::equal(model.lasers, lasers, [](const Laser& usual, const Laser& own) {
    return std::abs(usual.elevation_rad - own.elevation_rad) < kLeewayRad;
  });
}

}  // namespace

const LidarModel* ModelWithLasers(const Lasers& lasers) {
  const auto models = LidarModels();
  const auto found =
      std::ranges::find_if(models, [&](const LidarModel& model) { return CouldHaveLasers(model, lasers); });
  return found == models.end() ? nullptr : &*found;
}

LidarModel Calibrated(LidarModel model, const Lasers& lasers) {
  const bool has_offsets =
      std::ranges::any_of(lasers, [](const Laser& laser) { return laser.vertical_offset_m != 0; });
  model.lasers = has_offsets ? lasers : WithVerticalOffsets(lasers, model.focal_distance_m);
  return model;
}

}  // namespace lookout
