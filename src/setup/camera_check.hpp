#pragma once

#include <filesystem>

#include "setup/findings.hpp"
#include "video/video_system.hpp"

namespace lookout {

// Lists the formats of the cameras in `device_folder`, and tries the configured ones without streaming.
void CheckCameras(const Config& config, VideoSystem& system, const std::filesystem::path& device_folder,
                  Findings& findings);

}  // namespace lookout
