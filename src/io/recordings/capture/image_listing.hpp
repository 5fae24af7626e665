#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "io/recordings/capture/cloud_files.hpp"

// Finds a camera's images and their times. Everything here gives at least one or throws InputError.
namespace lookout {

struct ImageFile {
  std::filesystem::path path;
  Instant time{};
  std::filesystem::path kitti_calibration{};  // For ReadKittiCamera; empty if the configuration has one.
};

// Timed by a timestamps.txt or times.txt, or else by their names, which are Unix nanoseconds.
std::vector<ImageFile> ListImages(const std::filesystem::path& folder);

// The left colour image of each scan that has one, with the scan's time.
std::vector<ImageFile> FindKittiImages(std::span<const CloudFile> scans);

}  // namespace lookout
