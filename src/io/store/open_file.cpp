#include "io/store/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

namespace lookout {
namespace {

flock WriteLockOn(int byte) {
  flock lock{};
  lock.l_type = F_WRLCK;
  lock.l_start = byte;
  lock.l_len = 1;
  return lock;
}

}  // namespace

OpenFile::OpenFile(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE)) {
  if (descriptor_ < 0) Fail("open");
  struct stat folder{};
  if ((flags & O_CREAT) != 0 && stat(path_.parent_path().c_str(), &folder) == 0) {
    std::ignore = fchown(descriptor_, folder.st_uid, folder.st_gid);  // Only root may, and only root need.
  }
}

OpenFile::~OpenFile() { close(descriptor_); }

void OpenFile::Write(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) Fail("write");
    bytes = bytes.subspan(written);
  }
}

void OpenFile::Sync() const {
  if (fsync(descriptor_) != 0) Fail("write");
}

bool OpenFile::TryLock(int byte) const {
  flock lock = WriteLockOn(byte);
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return true;
  if (errno != EAGAIN && errno != EACCES) Fail("lock");
  return false;
}

bool OpenFile::IsLockedByAnother(int byte) const {
  flock lock = WriteLockOn(byte);
  if (fcntl(descriptor_, F_OFD_GETLK, &lock) != 0) Fail("lock");
  return lock.l_type != F_UNLCK;
}

void OpenFile::Fail(const char* action) const {
  const std::error_code cause(errno, std::generic_category());
  throw std::system_error(cause, std::string("cannot ") + action + " " + path_.string());
}

void SyncFolder(const std::filesystem::path& folder) { OpenFile(folder / ".", O_RDONLY).Sync(); }

void MakeFolderDurably(const std::filesystem::path& folder) {
  std::error_code error;
  if (std::filesystem::create_directories(folder, error)) SyncFolder(folder / "..");
  if (error) throw std::system_error(error, "cannot make " + folder.string());
}

void WriteDurably(const std::filesystem::path& file, std::span<const std::byte> bytes) {
  const std::filesystem::path draft = file.parent_path() / "draft.part";
  std::error_code ignored;
  std::filesystem::remove(draft, ignored);  // Of a writer that was killed.
  try {
    const OpenFile open(draft, O_WRONLY | O_CREAT | O_EXCL);
    open.Write(bytes);
    open.Sync();
    std::filesystem::rename(draft, file);
  } catch (const std::system_error&) {
    std::filesystem::remove(draft, ignored);
    throw;
  }
  SyncFolder(file.parent_path());
}

}  // namespace lookout
