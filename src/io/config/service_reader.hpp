#pragma once

#include "io/config/service_options.hpp"
#include "io/text/yaml_reader.hpp"

namespace lookout {

// The sections real_time, black_box and metrics.
ServiceOptions ReadService(YamlMap& root, const std::filesystem::path& recording_folder);

}  // namespace lookout
