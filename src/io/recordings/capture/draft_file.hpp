#pragma once

#include <filesystem>

namespace lookout {

// A place to write a file at, so that one that is already there stays whole until the new one is. A pipe or a
// device is written directly.
class DraftFile {
 public:
  // Throws InputError if it cannot be written, so that no long job is done in vain.
  explicit DraftFile(const std::filesystem::path& destination);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // Moves it to its destination. Without this call there is no file.
  void Commit();

  // Names the destination and `errno`.
  [[noreturn]] void ThrowCannotWrite() const;

 private:
  std::filesystem::path destination_;
  std::filesystem::path path_;
};

}  // namespace lookout
