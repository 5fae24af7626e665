#include "lab/simulation/scene_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "core/base/input_error.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/velodyne/lidar_model.hpp"

namespace lookout {
namespace {

constexpr const char* kBuiltInScene =
#include "built_in_scene.inc"
    ;

// By Shape. A wall is a box given by its ends.
constexpr std::array<std::string_view, 12> kShapeNames{"box",  "pole",   "sign",         "tree",
                                                       "bush", "person", "lying_person", "cyclist",
                                                       "car",  "van",    "truck",        "wall"};
static_assert(kShapeNames[static_cast<std::size_t>(Shape::kTruck)] == "truck");

constexpr std::size_t kMaxObjects = 2000;
constexpr std::size_t kMaxPatches = 100;
constexpr std::size_t kMaxPlumes = 16;
constexpr std::size_t kMaxNuisances = 16;
constexpr int kMaxCameraSidePx = 2048;
constexpr std::size_t kMaxWaypoints = 1000;
constexpr double kFarthestM = 10'000;
constexpr double kSmallestM = 0.01;
constexpr double kLargestM = 1000;
constexpr double kFastestMps = 100;
constexpr double kStrongestWindMps = 30;
constexpr double kLargestPlumeM = 50;
constexpr double kLatestS = 1e6;

// For keys that would otherwise be ignored without a word.
void RefuseKeys(YamlMap& map, std::initializer_list<std::string_view> keys, std::string_view why) {
  for (const std::string_view key : keys) {
    if (const auto value = map.Find(key)) value->Fail(why);
  }
}

// [x, y], or with `most_numbers` 3 also [x, y, wait].
Waypoint ReadPlace(const YamlValue& value, std::size_t most_numbers) {
  const std::vector<YamlValue> numbers = value.List(2, most_numbers);
  return {.x_m = numbers[0].Number(-kFarthestM, kFarthestM),
          .y_m = numbers[1].Number(-kFarthestM, kFarthestM),
          .wait_s = numbers.size() > 2 ? numbers[2].Number(0, kLatestS) : 0};
}

Motion ReadMotion(YamlMap& map) {
  Motion motion;
  if (const auto path = map.Find("path")) {
    for (const YamlValue& place : path->List(2, kMaxWaypoints)) motion.path.push_back(ReadPlace(place, 3));
    map.Read("speed_mps", motion.speed_mps, 0.01, kFastestMps);
    map.Read("loop", motion.loop);
    map.Read("head_start_s", motion.head_start_s, 0, kLatestS);
    RefuseKeys(map, {"x_m", "y_m", "heading_deg", "vx_mps", "vy_mps", "yaw_rate_degps"},
               "cannot be given together with a path");
    return motion;
  }
  map.Read("x_m", motion.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", motion.y_m, -kFarthestM, kFarthestM);
  map.ReadDegrees("heading_deg", motion.heading_rad);
  map.Read("vx_mps", motion.vx_mps, -kFastestMps, kFastestMps);
  map.Read("vy_mps", motion.vy_mps, -kFastestMps, kFastestMps);
  map.ReadDegrees("yaw_rate_degps", motion.yaw_rate_radps);
  RefuseKeys(map, {"speed_mps", "loop", "head_start_s"}, "needs a path");
  if (motion.vx_mps != 0 || motion.vy_mps != 0) {
    RefuseKeys(map, {"heading_deg"}, "cannot be given together with a velocity: what moves faces its way");
  }
  return motion;
}

template <typename Passing>
void ReadTimes(YamlMap& map, Passing& passing) {
  map.Read("appear_s", passing.appear_s, 0, kLatestS);
  map.Read("vanish_s", passing.vanish_s, std::max(passing.appear_s, 0.0), kLatestS);
}

SceneObject ReadWall(YamlMap& map) {
  const Waypoint from = ReadPlace(map.Require("from"), 2);
  const Waypoint to = ReadPlace(map.Require("to"), 2);
  SceneObject wall = Wall({from.x_m, from.y_m}, {to.x_m, to.y_m});
  if (wall.length_m < kSmallestM) map.Require("to").Fail("is where the wall begins");
  return wall;
}

SceneObject ReadObject(YamlMap& map) {
  const std::size_t choice = map.Require("shape").Choice({kShapeNames.begin(), kShapeNames.end()});
  SceneObject object;
  if (kShapeNames[choice] == "wall") {
    object = ReadWall(map);
  } else {
    object = {.shape = static_cast<Shape>(choice), .motion = ReadMotion(map)};
    map.Read("length_m", object.length_m, kSmallestM, kLargestM);
  }
  map.Read("width_m", object.width_m, kSmallestM, kLargestM);
  map.Read("height_m", object.height_m, kSmallestM, kLargestM);
  map.Read("lift_m", object.lift_m, 0, kLargestM);
  map.Read("reflectivity", object.reflectivity, 0.01, 2.55);
  map.Read("blank", object.is_blank);
  ReadTimes(map, object);
  return object;
}

GroundPatch ReadPatch(YamlMap& map) {
  GroundPatch patch;
  map.Read("x_m", patch.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", patch.y_m, -kFarthestM, kFarthestM);
  map.ReadDegrees("heading_deg", patch.heading_rad);
  map.Read("length_m", patch.length_m, kSmallestM, kLargestM);
  map.Read("width_m", patch.width_m, kSmallestM, kLargestM);
  map.Read("height_m", patch.height_m, 0, kLargestM);
  map.Read("rise_m", patch.rise_m, -kLargestM, kLargestM);
  return patch;
}

template <typename Item>
void ReadItems(YamlMap& map, std::string_view key, std::size_t most, Item (*read)(YamlMap&),
               std::vector<Item>& items) {
  const auto list = map.Find(key);
  if (!list) return;
  for (const YamlValue& item : list->List(0, most)) {
    item.Map([&](YamlMap& keys) { items.push_back(read(keys)); });
  }
}

void ReadMountAboveGround(YamlMap& map, Mount& mount) {
  const auto value = map.Find("mount");
  if (!value) return;
  mount = ReadMount(*value, mount);
  if (mount.position_m.z() <= 0) value->Fail("z_m is the height above the ground, and must be over 0");
}

void ReadSensor(YamlMap& map, Sensor& sensor) {
  if (const auto model = map.Find("model")) {
    const std::vector<std::string_view> names = LidarModelNames();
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
}

Spell ReadSpell(YamlMap& map) {
  Spell spell;
  ReadTimes(map, spell);
  map.Read("growth_s", spell.growth_s, 0, kLatestS);
  if (std::isinf(spell.appear_s) && std::isinf(spell.vanish_s)) {
    RefuseKeys(map, {"growth_s"}, "needs appear_s or vanish_s");
  }
  return spell;
}

Plume ReadPlume(YamlMap& map) {
  Plume plume{.spell = ReadSpell(map)};
  if (const auto of = map.Find("of")) plume.particles = static_cast<Particles>(of->Choice({"smoke", "dust"}));
  map.Read("x_m", plume.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", plume.y_m, -kFarthestM, kFarthestM);
  map.Read("vx_mps", plume.vx_mps, -kStrongestWindMps, kStrongestWindMps);
  map.Read("vy_mps", plume.vy_mps, -kStrongestWindMps, kStrongestWindMps);
  map.Read("width_m", plume.width_m, 0.2, kLargestPlumeM);
  map.Read("height_m", plume.height_m, 0.2, kLargestPlumeM);
  map.Read("visibility_m", plume.visibility_m, 0.1, kFarthestM);
  map.Read("laser_share", plume.laser_share, 0, 1);
  map.Read("shade", plume.shade, 0, 1);
  return plume;
}

void ReadAir(YamlMap& map, Air& air) {
  ReadItems(map, "plumes", kMaxPlumes, ReadPlume, air.plumes);
  map.Read("fog_visibility_m", air.fog_visibility_m, 1, kFarthestM);
  map.Read("snow", air.snow, 0, 1);
  if (std::isinf(air.fog_visibility_m) && air.snow == 0) {
    RefuseKeys(map, {"appear_s", "vanish_s", "growth_s"}, "needs fog or snow: each plume has its own times");
  }
  air.spell = ReadSpell(map);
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
    root.Map("sensor", [&](YamlMap& map) { ReadSensor(map, scene.sensor); });
    root.Map("vehicle", [&](YamlMap& map) {
      scene.vehicle.motion = ReadMotion(map);
      map.ReadDegrees("pitch_amplitude_deg", scene.vehicle.pitch_amplitude_rad, 0, 45);
      map.Read("pitch_period_s", scene.vehicle.pitch_period_s, 0.1, kLatestS);
    });
    root.Map("ground", [&](YamlMap& map) {
      map.Read("slope_x", scene.ground.slope_x, -1, 1);
      map.Read("slope_y", scene.ground.slope_y, -1, 1);
      ReadItems(map, "patches", kMaxPatches, ReadPatch, scene.ground.patches);
    });
    ReadItems(root, "objects", kMaxObjects, ReadObject, scene.objects);
    root.Map("air", [&](YamlMap& map) { ReadAir(map, scene.air); });
    root.Map("camera", [&](YamlMap& map) { scene.camera = ReadCamera(map); });
  });
  return scene;
}

}  // namespace

Scene LoadScene(const std::filesystem::path& file) { return ReadScene(YamlDocument::FromFile(file)); }

Scene BuiltInScene() { return ReadScene(YamlDocument(kBuiltInScene, "square.yaml")); }

std::string_view ShapeName(Shape shape) { return kShapeNames.at(static_cast<std::size_t>(shape)); }

}  // namespace lookout
