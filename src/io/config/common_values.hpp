#pragma once

#include <filesystem>

#include "io/config/config.hpp"
#include "io/text/yaml_reader.hpp"

// Values that several sections have.
namespace lookout {

ListenAddress ReadListenAddress(const YamlValue& value);

// It need not exist yet.
std::filesystem::path ReadFolder(const YamlValue& value);

std::uint64_t ReadMegabytes(const YamlValue& value, std::int64_t least_mb);

}  // namespace lookout
