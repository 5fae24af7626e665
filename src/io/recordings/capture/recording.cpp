#include "io/recordings/capture/recording.hpp"

#include <system_error>

#include "io/recordings/capture/bag_recording.hpp"
#include "io/recordings/capture/cloud_files.hpp"
#include "io/recordings/capture/cloud_folder.hpp"
#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/capture/image_replay.hpp"
#include "io/recordings/capture/own_recording.hpp"
#include "io/recordings/capture/pcap_recording.hpp"
#include "io/recordings/capture/taught_replay.hpp"

namespace lookout {

namespace {

std::unique_ptr<Recording> OpenLidarRecording(const std::filesystem::path& path, const Config& config) {
  const Extensions bags = {".db3", ".mcap"};
  std::error_code named_on_opening;
  if (std::filesystem::is_directory(path, named_on_opening)) {
    const std::vector<std::filesystem::path> parts = ListFiles(path, bags);
    if (parts.empty()) return OpenCloudFolder(path, config.perception);
    return std::make_unique<BagRecording>(path, parts, config.inlets.size());
  }
  if (HasExtension(path, bags))
    return std::make_unique<BagRecording>(path, std::vector{path}, config.inlets.size());
  if (HasExtension(path, {".bin", ".pcd"})) return std::make_unique<CloudFiles>(std::vector{CloudFile{path}});
  return std::make_unique<PcapRecording>(path, RoutesOf(config));
}

}  // namespace

std::unique_ptr<Recording> OpenRecording(const std::filesystem::path& path, const Config& config) {
  if (IsOwnRecording(path)) return OpenOwnRecording(path, config);
  std::unique_ptr<Recording> recording = OpenLidarRecording(path, config);
  if (!config.cameras.empty()) recording = AddImages(std::move(recording), config);
  if (!config.teacher.model.empty()) recording = AddTeacher(std::move(recording), config);
  return recording;
}

}  // namespace lookout
