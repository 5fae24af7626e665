#include "sensors/camera/video/camera_options.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <span>

#include "core/base/input_error.hpp"
#include "core/camera/smoke_model.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/camera/video/camera_calibration.hpp"

namespace lookout {
namespace {

void ReadCameraCalibration(const YamlValue& value, const Mount& lidar, CameraOptions& camera) {
  const TextFile file{camera.calibration = value.Path(), value.FileContent(kMaxYamlBytes)};
  if (strcasecmp(file.path.extension().c_str(), ".txt") != 0) {
    camera.intrinsics = ParseCameraInfo(file);
    return;
  }
  const KittiCamera kitti =
      file.path.filename() == kKittiOpticsFile
          ? ParseKittiCamera(file, {file.path.parent_path() / kKittiMountFile,
                                    value.ContentBeside(kKittiMountFile, kMaxYamlBytes)})
          : ParseKittiCamera(file, file);
  camera.intrinsics = kitti.ToIntrinsics();
  camera.mount = kitti.ToMount(lidar);
}

std::shared_ptr<const SmokeModel> ReadSmokeModel(const YamlValue& value) {
  constexpr std::size_t kMaxSmokeModelBytes = 16 << 20;
  const std::string& bytes = value.FileContent(kMaxSmokeModelBytes);
  try {
    return ParseSmokeModel(std::as_bytes(std::span(bytes)));
  } catch (const InputError& refusal) {
    value.Fail(value.Path().string() + ": " + refusal.what());
  }
}

}  // namespace

std::string CameraOptions::CalibratedSizeInWords() const {
  const Eigen::Vector2f around_px = 2 * intrinsics.centre_px;
  return intrinsics.width_px > 0 ? fmt::format("the calibration {} is for {}x{}", calibration.string(),
                                               intrinsics.width_px, intrinsics.height_px)
                                 : fmt::format("the calibration {} is for about {:.0f}x{:.0f}",
                                               calibration.string(), around_px.x(), around_px.y());
}

CameraOptions ReadCamera(const YamlValue& value, const Mount& lidar) {
  CameraOptions camera;
  value.Map([&](YamlMap& map) {
    if (const YamlValue device = map.Require("device"); device.Text() == "kitti") {
      for (const char* key : {"calibration", "mount"}) {
        if (const auto needless = map.Find(key))
          needless->Fail("with 'device: kitti' it is found beside the scans");
      }
    } else {
      camera.device = device.Path();
      ReadCameraCalibration(map.Require("calibration"), lidar, camera);
      if (const auto mount = map.Find("mount")) camera.mount = ReadMount(*mount, camera.mount);
    }
    if (const auto model = map.Find("smoke_model")) camera.smoke_model = ReadSmokeModel(*model);
  });
  return camera;
}

}  // namespace lookout
