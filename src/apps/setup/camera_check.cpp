#include "apps/setup/camera_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <linux/videodev2.h>

#include <set>

#include "apps/daemon/health_log.hpp"
#include "sensors/camera/video/v4l2_format.hpp"

namespace lookout {
namespace {

constexpr std::uint32_t kMostListedFormats = 128;
constexpr std::size_t kMostToldFormats = 8;
constexpr std::uint32_t kMostListedSizes = 12;

std::string SizesOf(VideoDevice& device, std::uint32_t pixel_format) {
  std::vector<std::string> sizes;
  v4l2_frmsizeenum size{};
  size.pixel_format = pixel_format;
  for (; size.index < kMostListedSizes && device.Control(VIDIOC_ENUM_FRAMESIZES, &size) == 0; ++size.index) {
    sizes.push_back(size.type == V4L2_FRMSIZE_TYPE_DISCRETE
                        ? fmt::format("{}x{}", size.discrete.width, size.discrete.height)
                        : fmt::format("up to {}x{}", size.stepwise.max_width, size.stepwise.max_height));
  }
  return fmt::to_string(fmt::join(sizes, " "));
}

// Empty for a node that gives no pictures.
std::string FormatsOf(VideoDevice& device) {
  std::vector<std::string> formats;
  for (const std::uint32_t type : {V4L2_BUF_TYPE_VIDEO_CAPTURE, V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE}) {
    v4l2_fmtdesc format{};
    format.type = type;
    for (; format.index < kMostListedFormats && device.Control(VIDIOC_ENUM_FMT, &format) == 0;
         ++format.index) {
      const std::string_view code(reinterpret_cast<const char*>(&format.pixelformat),
                                  sizeof format.pixelformat);
      formats.push_back(formats.size() < kMostToldFormats
                            ? fmt::format("{} ({})", code, SizesOf(device, format.pixelformat))
                            : std::string(code));
    }
  }
  return fmt::to_string(fmt::join(formats, ", "));
}

void ListCameras(VideoSystem& system, const std::filesystem::path& folder, Findings& findings) {
  std::set<std::filesystem::path> nodes;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator(folder, none)) {
    if (entry.path().filename().string().starts_with("video")) nodes.insert(entry.path());
  }
  findings.About("cameras");
  for (const std::filesystem::path& node : nodes) {
    try {
      const std::string formats = FormatsOf(*system.Open(node));
      if (!formats.empty()) findings.Fine(fmt::format("{} offers {}.", node.string(), formats));
    } catch (const CameraFault& fault) {
      findings.Note(fmt::format("{} {}.", node.string(), InWords(CameraHealth{.state = fault.state}, {})));
    }
  }
}

}  // namespace

void CheckCameras(const Config& config, VideoSystem& system, const std::filesystem::path& device_folder,
                  Findings& findings) {
  ListCameras(system, device_folder, findings);
  for (std::size_t i = 0; i < config.cameras.size(); ++i) {
    const CameraOptions& camera = config.cameras[i];
    findings.About(fmt::format("cameras.{}", i));
    if (std::error_code absent; camera.device.empty() || is_directory(camera.device, absent)) {
      findings.Note("Its pictures are files, which can be replayed but not used live.");
      continue;
    }
    try {
      const VideoFrame frame = NegotiateFormat(*system.Open(camera.device), camera.intrinsics).frame;
      findings.Fine(fmt::format("{} gives {}x{} pixels, as calibrated.", camera.device.string(),
                                frame.width_px, frame.height_px));
    } catch (const CameraFault& fault) {
      const std::string text =
          fmt::format("{} {}.", camera.device.string(), InWords(CameraHealth{.state = fault.state}, camera));
      fault.state == CameraState::kBusy ? findings.Note(text + " That may be lookoutd.")
                                        : findings.Fault(text);
    }
  }
}

}  // namespace lookout
