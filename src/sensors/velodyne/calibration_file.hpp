#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "sensors/common/maker.hpp"
#include "sensors/velodyne/calibration.hpp"

namespace lookout {

// Reads VeloView's XML if the name ends in .xml, and otherwise the ROS driver's YAML. Throws InputError.
Calibration ParseCalibration(const std::string& text, const std::filesystem::path& file);

// The two formats, for `ParseCalibration`. Each gives the lasers that exist, by their numbers.
using NumberedLasers = std::multimap<std::size_t, Laser>;
NumberedLasers ParseYamlCalibration(const std::string& text, const std::filesystem::path& name);
NumberedLasers ParseXmlCalibration(const std::string& text, const std::filesystem::path& name);

// Beyond these a value is in the wrong unit, or no Velodyne's.
constexpr double kMaxLaserElevationDeg = 45;
constexpr double kMaxAzimuthCorrectionDeg = 15;
constexpr double kMaxLaserOffsetM = 0.5;
constexpr double kMaxRangeCorrectionM = 3;

// Files give the whole range correction at the near targets, on Velodyne's axes, and 0 if there is none.
void SetNearCorrections(Laser& laser, float velodyne_x_m, float velodyne_y_m);

}  // namespace lookout
