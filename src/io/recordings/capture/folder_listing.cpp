#include "io/recordings/capture/folder_listing.hpp"

#include <strings.h>

#include <algorithm>
#include <cstring>

#include "io/host/input_file.hpp"

namespace lookout {

bool HasExtension(const std::filesystem::path& path, Extensions extensions) {
  return std::ranges::any_of(extensions, [&](const char* extension) {
    return strcasecmp(path.extension().c_str(), extension) == 0;
  });
}

std::vector<std::filesystem::path> ListFiles(const std::filesystem::path& folder, Extensions extensions) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  if (!std::filesystem::is_directory(folder, error)) return files;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (HasExtension(entry, extensions) && !entry.path().filename().string().starts_with('.')) {
      files.push_back(entry);
    }
  }
  if (error) ThrowCannotRead(folder, error);
  std::ranges::sort(files, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

std::optional<std::filesystem::path> FirstThatExists(std::initializer_list<std::filesystem::path> paths) {
  for (const auto& path : paths) {
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) return path;
  }
  return std::nullopt;
}

}  // namespace lookout
