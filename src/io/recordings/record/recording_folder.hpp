#pragma once

#include <dirent.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace lookout {

// Names the rotated files of a folder, and deletes the oldest to keep them within a size. They are numbered,
// because a robot's clock may start anew at each boot. A file that has been renamed is the user's.
class RecordingFolder {
 public:
  // Makes the folder if it is missing. Throws if that fails, or if another program records there. Only
  // files whose names have `prefix` are its own.
  RecordingFolder(std::filesystem::path path, std::uint64_t max_bytes, std::string_view prefix);

  static std::uint64_t FileBytes(std::uint64_t max_bytes);
  [[nodiscard]] std::uint64_t file_bytes() const { return FileBytes(max_bytes_); }

  // Makes room for one more file of file_bytes().
  [[nodiscard]] std::filesystem::path NextFile(std::chrono::sys_seconds now) const;

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
  std::string prefix_;
  std::unique_ptr<DIR, int (*)(DIR*)> lock_{nullptr, closedir};
};

}  // namespace lookout
