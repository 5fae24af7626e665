#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>
#include <vector>

namespace lookout {

using Extensions = std::initializer_list<const char*>;

// In either case.
bool HasExtension(const std::filesystem::path& path, Extensions extensions);

// In name order, with 2 before 10, and without hidden files. None if it is no folder.
std::vector<std::filesystem::path> ListFiles(const std::filesystem::path& folder, Extensions extensions);

std::optional<std::filesystem::path> FirstThatExists(std::initializer_list<std::filesystem::path> paths);

}  // namespace lookout
