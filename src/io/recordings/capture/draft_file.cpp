#include "io/recordings/capture/draft_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/base/input_error.hpp"

namespace lookout {

DraftFile::DraftFile(const std::filesystem::path& destination)
    : destination_(destination), path_(destination) {
  namespace fs = std::filesystem;
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format("cannot write {}: {}", destination.string(), cause));
  };
  const auto require_writable = [&](const fs::path& path) {
    if (access(path.c_str(), W_OK) != 0) refuse(std::generic_category().message(errno));
  };
  if (destination.empty()) throw InputError("cannot write a file with an empty name");
  std::error_code fault;
  const fs::file_status status = fs::status(destination, fault);
  if (!fs::status_known(status)) refuse(fault.message());
  if (fs::is_directory(status) || !destination.has_filename()) refuse("it is a folder");
  if (fs::exists(status)) require_writable(destination);
  if (fs::is_other(status)) return;

  destination_ = fs::exists(status) ? fs::canonical(destination) : fs::absolute(destination);
  require_writable(destination_.parent_path() / "");
  path_ = fmt::format("{}.{}.part", destination_.string(), getpid());
}

DraftFile::~DraftFile() {
  std::error_code ignored;
  if (path_ != destination_) std::filesystem::remove(path_, ignored);
}

void DraftFile::Commit() {
  if (path_ != destination_) std::filesystem::rename(path_, destination_);
  path_ = destination_;
}

void DraftFile::ThrowCannotWrite() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + destination_.string());
}

}  // namespace lookout
