#pragma once

#include <filesystem>
#include <memory>

#include "core/perception/options.hpp"
#include "io/recordings/capture/recording.hpp"

namespace lookout {

// The clouds in a folder, or in the part of it where KITTI keeps them, with the timestamps that lie around
// them. Poses are read only if `options` ask for external odometry. Several lidars have a folder each in it,
// named lidar0, lidar1 and so on.
std::unique_ptr<Recording> OpenCloudFolder(const std::filesystem::path& folder,
                                           const PerceptionOptions& options);

}  // namespace lookout
