#pragma once

#include <filesystem>

#include "apps/setup/findings.hpp"
#include "sensors/camera/video/video_system.hpp"

namespace lookout {

// Lists the formats of the cameras in `device_folder`, and tries the configured ones without streaming.
void CheckCameras(const Config& config, VideoSystem& system, const std::filesystem::path& device_folder,
                  Findings& findings);

}  // namespace lookout
