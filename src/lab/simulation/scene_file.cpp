#include "lab/simulation/scene_file.hpp"

#include <array>
#include <limits>

#include "core/base/input_error.hpp"
#include "io/text/yaml_reader.hpp"
#include "lab/simulation/world_reader.hpp"

namespace lookout {
namespace {

constexpr const char* kBuiltInScene =
#include "built_in_scene.inc"
#include "lab/simulation/lidar_head.hpp"
    ;

constexpr std::size_t kMaxMoreSensors = 7;
constexpr std::size_t kMaxDirtPatches = 16;
constexpr std::size_t kMaxNuisances = 16;
constexpr int kMaxCameraSidePx = 2048;

void ReadMountAboveGround(YamlMap& map, Mount& mount) {
  const auto value = map.Find("mount");
  if (!value) return;
  mount = ReadMount(*value, mount);
  if (mount.position_m.z() <= 0) value->Fail("z_m is the height above the ground, and must be over 0");
}

WindowDirt ReadDirt(YamlMap& map) {
  WindowDirt dirt;
  if (const auto bearings = map.Find("bearings_deg")) {
    const std::vector<YamlValue> ends = bearings->List(2, 2);
    const double from_deg = ends[0].Number(-360, 360);
    dirt.bearings = {static_cast<float>(Radians(from_deg)),
                     static_cast<float>(Radians(ends[1].Number(from_deg, from_deg + 360) - from_deg))};
  }
  map.ReadDegrees("lowest_deg", dirt.lowest_rad, -90, 90);
  map.ReadDegrees("highest_deg", dirt.highest_rad, Degrees(dirt.lowest_rad), 90);
  map.Read("opacity", dirt.opacity, 0, 1);
  ReadTimes(map, dirt);
  return dirt;
}

Sensor ReadSensor(YamlMap& map) {
  Sensor sensor;
  if (const auto model = map.Find("model")) {
    const std::vector<std::string_view> names = SimulatedModelNames();
    sensor.model = names[model->Choice(names)];
  }
  ReadMountAboveGround(map, sensor.mount);
  if (const auto mode = map.Find("return_mode")) {
    sensor.return_mode = std::array{ReturnMode::kStrongest, ReturnMode::kLast,
                                    ReturnMode::kDual}[mode->Choice({"strongest", "last", "dual"})];
  }
  map.Read("turn_rate_hz", sensor.turn_rate_hz, 5, 20);
  map.Read("range_noise_m", sensor.range_noise_m, 0, 1);
  map.Read("dropout", sensor.dropout, 0, 1);
  map.Read("max_range_m", sensor.max_range_m, 1, 300);
  ReadItems(map, "dirt", kMaxDirtPatches, ReadDirt, sensor.dirt);
  return sensor;
}

Carrier ReadCarrier(YamlMap& map) {
  Carrier vehicle{.motion = ReadMotion(map)};
  map.ReadDegrees("pitch_amplitude_deg", vehicle.pitch_amplitude_rad, 0, 45);
  map.Read("pitch_period_s", vehicle.pitch_period_s, 0.1, kLatestS);
  map.ReadDegrees("roll_amplitude_deg", vehicle.roll_amplitude_rad, 0, 45);
  map.Read("roll_period_s", vehicle.roll_period_s, 0.1, kLatestS);
  map.Map("wheels", [&](YamlMap& keys) {
    SceneWheels& wheels = vehicle.wheels.emplace();
    keys.Read("rate_hz", wheels.rate_hz, 10, 1000);
    keys.Read("speed_error", wheels.speed_error, 0, 0.25);
    keys.Read("turn_error", wheels.turn_error, 0, 0.25);
    keys.Read("slips_per_minute", wheels.slips_per_minute, 0, 60);
  });
  map.Map("imu", [&](YamlMap& keys) {
    SceneImu& imu = vehicle.imu.emplace();
    keys.Read("rate_hz", imu.rate_hz, 10, 1000);
    keys.ReadDegrees("rate_bias_degps", imu.rate_bias_radps, 0, 30);
    keys.Read("acceleration_bias_mps2", imu.acceleration_bias_mps2, 0, 5);
  });
  return vehicle;
}

Nuisance ReadNuisance(YamlMap& map) {
  Nuisance nuisance{.type = static_cast<Nuisance::Type>(map.Require("type").Choice(
                        {"darkness", "glare", "blur", "overexposure", "underexposure"}))};
  map.Read("strength", nuisance.strength, 0, 1);
  ReadTimes(map, nuisance);
  return nuisance;
}

SceneCamera ReadCamera(YamlMap& map) {
  SceneCamera camera;
  int width_px = camera.intrinsics.width_px;
  int height_px = camera.intrinsics.height_px;
  float view_rad = kUsualCameraViewRad;
  map.Read("width_px", width_px, 16, kMaxCameraSidePx);
  map.Read("height_px", height_px, 16, kMaxCameraSidePx);
  map.ReadDegrees("view_deg", view_rad, 5, 150);
  camera.intrinsics = Intrinsics::Ideal(width_px, height_px, view_rad);
  ReadMountAboveGround(map, camera.mount);
  map.Read("rate_hz", camera.rate_hz, 0.1, 120);
  map.Read("noise", camera.noise, 0, 50);
  ReadItems(map, "nuisances", kMaxNuisances, ReadNuisance, camera.nuisances);
  return camera;
}

Scene ReadScene(const YamlDocument& document) {
  if (document.root().type == YamlNode::Type::kEmpty) {
    throw InputError(document.name().string() + " holds no scene; for bare ground write 'objects: []'");
  }
  Scene scene;
  YamlValue(document).Map([&](YamlMap& root) {
    root.Read("seed", scene.seed, 0, std::numeric_limits<std::uint32_t>::max());
    root.Map("sensor", [&](YamlMap& map) { scene.sensor = ReadSensor(map); });
    ReadItems(root, "more_sensors", kMaxMoreSensors, ReadSensor, scene.more_sensors);
    root.Map("vehicle", [&](YamlMap& map) { scene.vehicle = ReadCarrier(map); });
    ReadWorld(root, scene);
    root.Map("camera", [&](YamlMap& map) { scene.camera = ReadCamera(map); });
  });
  return scene;
}

}  // namespace

Scene LoadScene(const std::filesystem::path& file) { return ReadScene(YamlDocument::FromFile(file)); }

Scene BuiltInScene() { return ReadScene(YamlDocument(kBuiltInScene, "square.yaml")); }

}  // namespace lookout
