#pragma once

#include <Eigen/Geometry>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>

#include "core/base/time.hpp"
#include "sensors/camera/video/camera_calibration.hpp"

// The text files that come with KITTI's scans.
namespace lookout {

// By line, from 0. KITTI leaves the line of a lost scan blank.
template <typename Value>
using KittiLines = std::map<std::size_t, Value>;

// Seconds, or dates and times, which are taken as UTC. They must rise.
KittiLines<Instant> ReadKittiTimes(const std::filesystem::path& file);

// Matrices of 3 by 4, row by row.
KittiLines<Eigen::Isometry3d> ReadKittiPoses(const std::filesystem::path& file);

// An inertial unit's poses, with x east and y north: one a line of a file, or one a file of a folder.
KittiLines<Eigen::Isometry3d> ReadKittiOxts(const std::filesystem::path& file_or_folder);

// From a calibration file of the raw or the tracking set.
Eigen::Isometry3d ReadImuToLidar(const std::filesystem::path& file);

// From one of the odometry set, if it has it.
std::optional<Eigen::Isometry3d> ReadLidarToCamera(const std::filesystem::path& file);

// From a calibration file of the object or the tracking set, or from the folder of a day of the raw set.
KittiCamera ReadKittiCamera(const std::filesystem::path& file_or_folder);

}  // namespace lookout
