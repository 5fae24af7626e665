#pragma once

#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {

// The lasers of one unit. The distance unit is always the model's: published files have it wrong.
struct Calibration {
  const LidarModel* model = nullptr;  // That it is for.
  Lasers lasers;
};

// A calibration does not name its model, but the number and fan of its lasers tell. Null if they fit none.
const LidarModel* ModelWithLasers(const Lasers& lasers);

// `model` with these lasers. If they leave every vertical offset at 0, those follow from the model's optics.
LidarModel Calibrated(LidarModel model, const Lasers& lasers);

}  // namespace lookout
