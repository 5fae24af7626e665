#include "capture/recording.hpp"

#include <system_error>

#include "capture/cloud_files.hpp"
#include "capture/pcap_recording.hpp"

namespace lookout {

std::unique_ptr<Recording> OpenRecording(const std::filesystem::path& path) {
  std::error_code named_on_opening;
  if (std::filesystem::is_directory(path, named_on_opening)) {
    return std::make_unique<CloudFiles>(ListCloudFiles(path));
  }
  if (IsCloudFileName(path)) return std::make_unique<CloudFiles>(std::vector{path});
  return std::make_unique<PcapRecording>(path);
}

}  // namespace lookout
