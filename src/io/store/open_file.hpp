#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace lookout {

// A file descriptor. Every failure is thrown as a std::system_error that names the file.
class OpenFile {
 public:
  // With O_CREAT it goes to the owner of its folder, so that a command run by root locks no daemon out.
  OpenFile(std::filesystem::path path, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  void Write(std::span<const std::byte> bytes) const;
  void Sync() const;

  // Each byte is a lock of its own. It is held until this is closed, or its process dies.
  [[nodiscard]] bool TryLock(int byte) const;
  [[nodiscard]] bool IsLockedByAnother(int byte) const;

 private:
  [[noreturn]] void Fail(const char* action) const;

  std::filesystem::path path_;
  int descriptor_;
};

// Waits until the names in it are on the disk.
void SyncFolder(const std::filesystem::path& folder);

// With those above it, if they are missing.
void MakeFolderDurably(const std::filesystem::path& folder);

// Even after a power failure, the file is whole or as it was before. One writer at a time in a folder.
void WriteDurably(const std::filesystem::path& file, std::span<const std::byte> bytes);

}  // namespace lookout
