#include <cmath>
#include <tuple>

#include "core/base/input_error.hpp"
#include "core/camera/camera_model.hpp"
#include "fuzz/target.hpp"
#include "io/config/config.hpp"
#include "io/host/read_file.hpp"
#include "lab/simulation/scene_file.hpp"
#include "lab/simulation/simulated_lidar.hpp"
#include "sensors/camera/video/camera_calibration.hpp"
#include "sensors/velodyne/calibration_file.hpp"
#include "support/test_calibrations.hpp"
#include "support/test_pictures.hpp"

namespace lookout {
namespace {

constexpr const char* kRareSettings = R"(
lidars:
  - {sender: 10.0.0.1, position_port: 8308, model: vlp-16, calibration: unit.yaml}
  - {sender: 10.0.0.2, field_of_view_deg: [270, 90]}
cameras: [{device: /dev/video0, calibration: front.yaml, mount: {z_m: 1.2}}]
teacher: {model: a.weights, rate_hz: 2}
vehicle:
  headroom_m: 2.2
  body: [{x_m: [-0.6, 0.4], y_m: [-0.3, 0.3], z_m: [0, 0.9]}]
confirm: {endpoint: "tcp://127.0.0.1:7404"}
zones:
  - {name: stop, polygon_m: [[0, -1], [2, -1], [2, 1], [0, 1]], height_m: [0.1, 2], object_height_m: 0.5}
recording: {folder: recordings}
)";

void UseCamera(const Intrinsics& intrinsics, const Mount& mount) {
  Promise(mount.position_m.allFinite() && mount.Rotation().allFinite(), "a camera's mount is finite");
  const CameraModel camera(intrinsics, mount);
  const std::optional<Eigen::Vector2f> pixel = camera.Project({5, 0.5F, 0.2F});
  Promise(!pixel || pixel->allFinite(), "a pixel is finite");
  Promise(camera.Ray({10, 10}).allFinite(), "a pixel's ray is finite");
}

FuzzedForm LidarCalibration(const char* name, const std::string& seed) {
  return {seed, [name](std::string_view text) {
            const Calibration calibration = ParseCalibration(std::string(text), name);
            const LidarModel unit = Calibrated(*calibration.model, calibration.lasers);
            std::ignore = unit.Beams();
            for (const Laser& laser : unit.lasers) {
              Promise(
                  std::isfinite(laser.elevation_rad + laser.azimuth_correction_rad + laser.vertical_offset_m +
                                laser.leftward_offset_m + laser.range_correction_m +
                                laser.near_x_correction_m + laser.near_y_correction_m),
                  "a laser is finite");
            }
          }};
}

// Every value gets a file, so that none that the text names is looked for on this computer.
void StoreFiles(const YamlNode& node, const std::string& key, StoredYaml& stored) {
  static const std::string lidar = PuckYaml();
  static const std::string camera = CameraInfo(640, 480);
  stored.files[key] = key.starts_with("lidars") ? lidar : camera;
  stored.files[key + "/" + kKittiMountFile] = "";
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    std::string inner = key.empty() ? key : key + ".";
    inner += node.type == YamlNode::Type::kList ? std::to_string(i) : node.children[i].key;
    StoreFiles(node.children[i], inner, stored);
  }
}

void ReadConfigTwice(std::string_view text) {
  StoredYaml stored{.text = std::string(text), .files = {}};
  StoreFiles(YamlDocument(stored.text, "robot.yaml").root(), "", stored);
  const Config config = ReadConfig(YamlDocument::FromStored(stored, "robot.yaml"));
  try {
    ReadConfig(YamlDocument::FromStored(config.stored, "drive.mcap"));
  } catch (const InputError&) {
    Promise(false, "a recording's copy of a configuration can be read again");
  }
}

std::string Example(const char* name) {
  return ReadFile(std::filesystem::path(EXAMPLE_FOLDER) / name, kMaxYamlBytes);
}

}  // namespace

FuzzedForms CalibrationForms() {
  const auto read_ros = [](std::string_view text) {
    UseCamera(ParseCameraInfo({"a.yaml", std::string(text)}), {});
  };
  // KITTI's raw set is told by its two files.
  const auto read_kitti = [](const char* mount_file) {
    return [mount_file](std::string_view text) {
      const KittiCamera camera =
          ParseKittiCamera({"a.txt", std::string(text)}, {mount_file, std::string(text)});
      UseCamera(camera.ToIntrinsics(), camera.ToMount({}));
    };
  };
  return {LidarCalibration("a.yaml", PuckYaml()),
          LidarCalibration("a.xml", PuckXml()),
          {CameraInfo(640, 480), read_ros},
          {CameraInfo(640, 480, "equidistant", "0.1, 0.01, 0, 0"), read_ros},
          {kKittiCalibration, read_kitti("a.txt")},
          {"R_rect_00: 1 0 0 0 1 0 0 0 1\nS_rect_02: 64 48\nP_rect_02: 50 0 32 0 0 50 24 0 0 0 1 0\n"
           "R: 0 -1 0 0 0 -1 1 0 0\nT: 0 0 -1\n",
           read_kitti("b.txt")}};
}

FuzzedForms ConfigForms() {
  return {{Example("lookout.yaml"), ReadConfigTwice},
          {kRareSettings, ReadConfigTwice},
          {"lidars.0.mount.z_m=1.5", [](std::string_view setting) {
             YamlDocument document(kRareSettings, "robot.yaml");
             document.Set(setting);
             ReadConfigTwice(document.Store().text);
           }}};
}

FuzzedForms SceneForms() {
  FuzzedForms forms;
  for (const char* name : {"scenes/square.yaml", "scenes/smoke.yaml"}) {
    AddFileForms(forms, {{"a.yaml", Example(name)}}, [](const std::filesystem::path& folder) {
      SimulatedLidar(LoadScene(folder / "a.yaml")).NextPacket();
    });
  }
  return forms;
}

}  // namespace lookout
