#pragma once

#include <memory>

#include "lab/simulation/lidar_head.hpp"

namespace lookout {

// Turns a direction about z, clockwise as a spinning head does.
inline Eigen::Matrix3f HeadRotation(double azimuth_rad) {
  return Eigen::AngleAxisf(static_cast<float>(-azimuth_rad), Eigen::Vector3f::UnitZ()).matrix();
}

inline Eigen::Vector3f Elevated(float elevation_rad) {
  return {std::cos(elevation_rad), 0, std::sin(elevation_rad)};
}

// Throws InputError if the model is unknown, or needs a calibration.
std::unique_ptr<LidarHead> MakeVelodyneHead(const Sensor& sensor);

}  // namespace lookout
