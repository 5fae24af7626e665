#include "io/store/run_marker.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include <system_error>

namespace lookout {

RunMarker::RunMarker(const std::filesystem::path& folder) : path_(folder / "running") {
  try {
    doubt_ = Mark(folder);
  } catch (const std::system_error& error) {
    doubt_ = std::string("a crash would leave no trace: ") + error.what();
  }
}

std::string RunMarker::Mark(const std::filesystem::path& folder) {
  if (folder.empty()) return "there is no state folder to tell how the last run ended; set 'state_dir'";
  MakeFolderDurably(folder);
  follows_crash_ = exists(symlink_status(path_));
  file_.emplace(path_, O_RDWR | O_CREAT);
  if (!file_->TryLock(0)) {
    file_.reset();
    return "another Lookout has the state folder; give each its own 'state_dir'";
  }
  file_->Sync();
  SyncFolder(folder);
  if (follows_crash_) return "nobody has confirmed since a run ended in a crash, a kill or a power cut";
  if (IsLostWithThePower(folder))
    return "the state folder is in memory, where a power cut leaves no trace; put 'state_dir' on a disk";
  return {};
}

void RunMarker::EndCleanly(bool has_somebody_looked) {
  if (!file_) return;
  if ((!follows_crash_ || has_somebody_looked) && std::filesystem::remove(path_))
    SyncFolder(path_.parent_path());
  file_.reset();
}

bool IsLostWithThePower(const std::filesystem::path& folder) {
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 &&
         (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

}  // namespace lookout
