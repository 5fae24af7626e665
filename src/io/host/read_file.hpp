#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace lookout {

// All of a file or pipe. Throws InputError if it cannot be read or is larger than `max_bytes`.
std::string ReadFile(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace lookout
