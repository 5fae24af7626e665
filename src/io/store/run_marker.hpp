#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/store/open_file.hpp"

namespace lookout {

// A file in the state folder that is there from a daemon's start until its clean end. A crash, a kill and a
// power cut all leave it for the next run to find.
class RunMarker {
 public:
  // The marker is on the disk when this returns, unless that failed. `folder` is empty for none.
  explicit RunMarker(const std::filesystem::path& folder);

  // Why this start may follow a crash or a power cut. Empty if it follows a clean end, or is the first.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

  // The marker of a crash stays until the end of a run in which somebody has looked. Throws
  // std::system_error. The destructor leaves the marker, since an exception is no clean end.
  void EndCleanly(bool has_somebody_looked);

 private:
  std::string Mark(const std::filesystem::path& folder);

  std::filesystem::path path_;
  std::optional<OpenFile> file_;  // Open only while the marker is this run's.
  bool follows_crash_ = false;
  std::string doubt_;
};

// Whether it lies in memory, so that a power cut would take the marker along.
bool IsLostWithThePower(const std::filesystem::path& folder);

}  // namespace lookout
