#include "io/recordings/record/format.hpp"

#include "io/recordings/mcap/mcap_reader.hpp"

namespace lookout {

bool IsOwnRecordingFile(const std::filesystem::path& path) {
  try {
    return IsMcapFile(path) && McapReader(path).library() == kRecorderLibrary;
  } catch (const InputError&) {
    return false;  // It has no header to tell by.
  }
}

}  // namespace lookout
