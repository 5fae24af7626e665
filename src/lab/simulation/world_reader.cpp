#include "lab/simulation/world_reader.hpp"

#include <array>
#include <cmath>
#include <initializer_list>

#include "lab/simulation/scene_file.hpp"

namespace lookout {
namespace {

// By Shape. A wall is a box given by its ends.
constexpr std::array<std::string_view, 12> kShapeNames{"box",  "pole",   "sign",         "tree",
                                                       "bush", "person", "lying_person", "cyclist",
                                                       "car",  "van",    "truck",        "wall"};
static_assert(kShapeNames[static_cast<std::size_t>(Shape::kTruck)] == "truck");

constexpr std::size_t kMaxObjects = 2000;
constexpr std::size_t kMaxPatches = 100;
constexpr std::size_t kMaxPlumes = 16;
constexpr std::size_t kMaxWaypoints = 1000;
constexpr double kFarthestM = 10'000;
constexpr double kSmallestM = 0.01;
constexpr double kLargestM = 1000;
constexpr double kFastestMps = 100;
constexpr double kStrongestWindMps = 30;
constexpr double kLargestPlumeM = 50;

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

}  // namespace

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

void ReadWorld(YamlMap& root, Scene& scene) {
  root.Map("ground", [&](YamlMap& map) {
    map.Read("slope_x", scene.ground.slope_x, -1, 1);
    map.Read("slope_y", scene.ground.slope_y, -1, 1);
    ReadItems(map, "patches", kMaxPatches, ReadPatch, scene.ground.patches);
  });
  ReadItems(root, "objects", kMaxObjects, ReadObject, scene.objects);
  root.Map("air", [&](YamlMap& map) { ReadAir(map, scene.air); });
}

std::string_view ShapeName(Shape shape) { return kShapeNames.at(static_cast<std::size_t>(shape)); }

}  // namespace lookout
