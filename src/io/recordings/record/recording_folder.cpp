#include "io/recordings/record/recording_folder.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/recordings/record/format.hpp"

namespace lookout {
namespace {

constexpr const char* kPatternAfterPrefix = "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]-????????T??????Z.mcap";

// A power failure may leave one empty.
bool WasWrittenHere(const std::filesystem::directory_entry& file) {
  if (file.is_symlink() || !file.is_regular_file()) return false;
  return file.file_size() == 0 || IsOwnRecordingFile(file);
}

}  // namespace

RecordingFolder::RecordingFolder(std::filesystem::path path, std::uint64_t max_bytes, std::string_view prefix)
    : path_(std::move(path)), max_bytes_(max_bytes), prefix_(prefix) {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) throw std::system_error(error, "cannot make " + path_.string());
  lock_.reset(opendir(path_.c_str()));
  if (!lock_) throw std::system_error(errno, std::generic_category(), "cannot open " + path_.string());
  if (flock(dirfd(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another Lookout is recording in " + path_.string());
  }
}

std::uint64_t RecordingFolder::FileBytes(std::uint64_t max_bytes) {
  constexpr std::uint64_t kFewestFiles = 8;
  constexpr std::uint64_t kLargestFileBytes = 250'000'000;
  return std::min(max_bytes / kFewestFiles, kLargestFileBytes);
}

std::filesystem::path RecordingFolder::NextFile(std::chrono::sys_seconds now) const {
  const std::string pattern = prefix_ + kPatternAfterPrefix;
  std::vector<std::filesystem::directory_entry> newest_first;
  for (const auto& file : std::filesystem::directory_iterator(path_)) {
    if (fnmatch(pattern.c_str(), file.path().filename().c_str(), 0) == 0) newest_first.push_back(file);
  }
  std::ranges::sort(newest_first, std::greater());
  const int last_number =
      newest_first.empty() ? 0 : std::stoi(newest_first[0].path().filename().string().substr(prefix_.size()));

  std::uint64_t bytes = file_bytes();
  for (const auto& file : newest_first) {
    if (!WasWrittenHere(file)) continue;
    bytes += file.file_size();
    if (bytes > max_bytes_) std::filesystem::remove(file);
  }
  return path_ / fmt::format("{}{:08}-{:%Y%m%dT%H%M%S}Z.mcap", prefix_, last_number + 1,
                             fmt::gmtime(now.time_since_epoch().count()));
}

}  // namespace lookout
