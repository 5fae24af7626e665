#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "io/recordings/capture/recording.hpp"
#include "io/text/yaml_document.hpp"

namespace lookout {

// Whether it is a file that the daemon or `lookout record` wrote, or a folder with such files.
bool IsOwnRecording(const std::filesystem::path& path);

// Gives the very calls that Perception had, moved onto Unix time. Of a folder it plays the newest run.
std::unique_ptr<Recording> OpenOwnRecording(const std::filesystem::path& path, const Config& config);

// The configuration that it was made with, if it is one of Lookout's own. `vehicle.starts_clear` is as it
// applied where the recording begins.
std::optional<StoredYaml> StoredConfigurationOf(const std::filesystem::path& path);

}  // namespace lookout
