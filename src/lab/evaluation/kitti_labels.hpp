#pragma once

#include <Eigen/Geometry>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/kind.hpp"
#include "io/recordings/capture/kitti_text.hpp"
#include "lab/evaluation/upright_box.hpp"

namespace lookout {

constexpr double kKittiPictureWidthPx = 1242;
constexpr double kKittiPictureHeightPx = 375;

// A line of KITTI's labels, or of a detector's results.
struct KittiLabel {
  std::size_t line_number = 0;
  int frame = 0;
  int track = 0;
  std::string type{};
  float truncation = 0;
  float occlusion = 0;
  Eigen::AlignedBox2d picture_px{};
  UprightBox box{};  // About the rectified camera, with its axes renamed: x forward, y left, z up.
  float score = 0;

  [[nodiscard]] bool IsDontCare() const { return type == "DontCare"; }
};

std::vector<KittiLabel> ReadKittiObjectLabels(const std::filesystem::path& file);
std::vector<KittiLabel> ReadKittiTrackingLabels(const std::filesystem::path& file);

// In AB3DMOT's form, with commas, or in that of the tracking labels with a score at the end.
std::vector<KittiLabel> ReadKittiDetections(const std::filesystem::path& file);

bool IsKittiType(std::string_view type);
std::optional<Kind> KindOfKittiType(std::string_view type);

UprightBox InLidarFrame(UprightBox box, const KittiCamera& camera);
UprightBox InCameraFrame(UprightBox box, const KittiCamera& camera);

}  // namespace lookout
