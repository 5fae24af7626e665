#include "lab/simulation/world_reader.hpp"

#include <array>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "lab/simulation/scene_file.hpp"

namespace lookout {
namespace {

// By Shape. A wall is a box given by its ends.
constexpr std::array<std::string_view, 21> kShapeNames{
    "box",     "pole",     "sign",  "tree",       "bush",     "person",         "lying_person",
    "cyclist", "car",      "van",   "truck",      "cylinder", "lying_cylinder", "rack",
    "pallet",  "forklift", "chain", "mesh_fence", "glass",    "door",           "wall"};
static_assert(kShapeNames[static_cast<std::size_t>(Shape::kDoor)] == "door");

constexpr std::size_t kMaxObjects = 2000;
constexpr std::size_t kMaxPatches = 100;
constexpr std::size_t kMaxHills = 100;
constexpr std::size_t kMaxChanges = 1000;
constexpr std::size_t kMaxPlumes = 16;
constexpr std::size_t kMaxWaypoints = 1000;
constexpr double kFarthestM = 10'000;
constexpr double kSmallestM = 0.01;
constexpr double kLargestM = 1000;
constexpr double kFastestMps = 100;
constexpr double kStrongestWindMps = 30;
constexpr double kLargestPlumeM = 50;
constexpr double kLongestRackM = 200;  // Each bay and level adds solids.
constexpr double kHighestRackM = 20;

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

Motion ReadCourse(YamlMap& map, bool keeps_heading) {
  Motion motion;
  map.ReadDegrees("heading_deg", motion.heading_rad);
  if (const auto path = map.Find("path")) {
    for (const YamlValue& place : path->List(2, kMaxWaypoints)) motion.path.push_back(ReadPlace(place, 3));
    map.Read("speed_mps", motion.speed_mps, 0.01, kFastestMps);
    map.Read("loop", motion.loop);
    map.Read("head_start_s", motion.head_start_s, 0, kLatestS);
    RefuseKeys(map, {"x_m", "y_m", "vx_mps", "vy_mps", "yaw_rate_degps"},
               "cannot be given together with a path");
    if (!keeps_heading) RefuseKeys(map, {"heading_deg"}, "cannot be given together with a path");
    return motion;
  }
  map.Read("x_m", motion.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", motion.y_m, -kFarthestM, kFarthestM);
  map.Read("vx_mps", motion.vx_mps, -kFastestMps, kFastestMps);
  map.Read("vy_mps", motion.vy_mps, -kFastestMps, kFastestMps);
  map.ReadDegrees("yaw_rate_degps", motion.yaw_rate_radps);
  RefuseKeys(map, {"speed_mps", "loop", "head_start_s"}, "needs a path");
  if (!keeps_heading && (motion.vx_mps != 0 || motion.vy_mps != 0)) {
    RefuseKeys(map, {"heading_deg"}, "cannot be given together with a velocity: what moves faces its way");
  }
  return motion;
}

SceneObject ReadWall(YamlMap& map) {
  const Waypoint from = ReadPlace(map.Require("from"), 2);
  const Waypoint to = ReadPlace(map.Require("to"), 2);
  SceneObject wall = Wall({from.x_m, from.y_m}, {to.x_m, to.y_m});
  if (wall.length_m < kSmallestM) map.Require("to").Fail("is where the wall begins");
  return wall;
}

// A list of maps with `time_s`, `duration_s` and what `read_goal` asks for.
template <typename Change, typename ReadGoal>
void ReadChanges(YamlMap& map, std::string_view key, std::vector<Change>& changes, ReadGoal read_goal) {
  const auto list = map.Find(key);
  if (!list) return;
  for (const YamlValue& item : list->List(0, kMaxChanges)) {
    item.Map([&](YamlMap& keys) {
      Change change{.time_s = keys.Require("time_s").Number(0, kLatestS)};
      if (!changes.empty() && change.time_s <= changes.back().time_s) {
        keys.Require("time_s").Fail("must be later than that of the change before");
      }
      keys.Read("duration_s", change.duration_s, 0, kLatestS);
      read_goal(keys, change);
      changes.push_back(change);
    });
  }
}

Posture ReadPosture(const YamlValue& value) {
  return static_cast<Posture>(value.Choice({"standing", "crouching", "crawling", "lying"}));
}

void ReadMovingParts(YamlMap& map, SceneObject& object) {
  if (object.shape != Shape::kPerson) RefuseKeys(map, {"posture", "posture_changes"}, "is only for a person");
  if (object.shape != Shape::kDoor) RefuseKeys(map, {"swings"}, "is only for a door");
  if (object.shape != Shape::kForklift) RefuseKeys(map, {"fork_height_m"}, "is only for a forklift");
  if (const auto posture = map.Find("posture")) object.posture = ReadPosture(*posture);
  ReadChanges(map, "posture_changes", object.posture_changes, [](YamlMap& keys, PostureChange& change) {
    change.posture = ReadPosture(keys.Require("posture"));
  });
  ReadChanges(map, "swings", object.swings, [](YamlMap& keys, Swing& swing) {
    swing.angle_rad = Radians(keys.Require("angle_deg").Number(-360, 360));
  });
  map.Read("fork_height_m", object.fork_height_m, 0, kHighestRackM);
  // Anything but forks may sink into the ground, as a bollard does.
  const bool is_forks = object.shape == Shape::kForklift;
  ReadChanges(map, "lift_changes", object.lift_changes, [&](YamlMap& keys, LiftChange& change) {
    change.lift_m = static_cast<float>(
        keys.Require("lift_m").Number(is_forks ? 0 : -kLargestM, is_forks ? kHighestRackM : kLargestM));
  });
}

void ReadLooks(YamlMap& map, SceneObject& object) {
  map.Read("reflectivity", object.reflectivity, 0.01, 2.55);
  map.Read("blank", object.is_blank);
  constexpr std::array kVaried{Shape::kBush,    Shape::kPerson, Shape::kLyingPerson,
                               Shape::kCyclist, Shape::kCar,    Shape::kRack};
  if (std::ranges::count(kVaried, object.shape) == 0)
    RefuseKeys(map, {"variant"}, "has no effect on this shape");
  map.Read("variant", object.variant, 0, std::numeric_limits<std::uint32_t>::max());
  constexpr std::array kPlated{Shape::kCar, Shape::kVan, Shape::kTruck};
  const bool is_bright =
      object.reflectivity > 1 || (object.shape == Shape::kSign && object.reflectivity == 0);
  if (!is_bright && std::ranges::count(kPlated, object.shape) == 0) {
    RefuseKeys(map, {"bloom_m"}, "needs a retroreflector: a reflectivity over 1");
  }
  map.Read("bloom_m", object.bloom_m, 0, 0.5);
}

SceneObject ReadObject(YamlMap& map) {
  const std::size_t choice = map.Require("shape").Choice({kShapeNames.begin(), kShapeNames.end()});
  SceneObject object;
  if (kShapeNames[choice] == "wall") {
    object = ReadWall(map);
  } else {
    object.shape = static_cast<Shape>(choice);
    map.Read("keeps_heading", object.keeps_heading);
    object.motion = ReadCourse(map, object.keeps_heading);
    if (object.shape == Shape::kCylinder)
      RefuseKeys(map, {"length_m"}, "is not for a cylinder: width_m is its diameter");
    map.Read("length_m", object.length_m, kSmallestM,
             object.shape == Shape::kRack ? kLongestRackM : kLargestM);
  }
  map.Read("width_m", object.width_m, kSmallestM, kLargestM);
  map.Read("height_m", object.height_m, kSmallestM, object.shape == Shape::kRack ? kHighestRackM : kLargestM);
  map.Read("lift_m", object.lift_m, 0, kLargestM);
  ReadLooks(map, object);
  ReadMovingParts(map, object);
  ReadTimes(map, object);
  return object;
}

template <typename Area>
void ReadSurface(YamlMap& map, Area& area) {
  if (const auto surface = map.Find("surface")) {
    area.surface = static_cast<Surface>(surface->Choice({"paving", "grass", "water", "polished"}));
  }
  if (area.surface != Surface::kGrass) RefuseKeys(map, {"grass_height_m"}, "needs surface: grass");
  map.Read("grass_height_m", area.grass_height_m, 0, 3);
}

Hill ReadHill(YamlMap& map) {
  Hill hill;
  map.Read("x_m", hill.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", hill.y_m, -kFarthestM, kFarthestM);
  map.Read("radius_m", hill.radius_m, 0.1, kLargestM);
  map.Read("height_m", hill.height_m, -kLargestM, kLargestM);
  return hill;
}

GroundPatch ReadPatch(YamlMap& map) {
  GroundPatch patch;
  map.Read("x_m", patch.x_m, -kFarthestM, kFarthestM);
  map.Read("y_m", patch.y_m, -kFarthestM, kFarthestM);
  map.ReadDegrees("heading_deg", patch.heading_rad);
  map.Read("length_m", patch.length_m, kSmallestM, kLargestM);
  map.Read("width_m", patch.width_m, kSmallestM, kLargestM);
  map.Read("height_m", patch.height_m, -kLargestM, kLargestM);
  map.Read("rise_m", patch.rise_m, -kLargestM, kLargestM);
  ReadSurface(map, patch);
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

Plume ReadPlume(YamlMap& map, std::ptrdiff_t object_count) {
  Plume plume{.spell = ReadSpell(map)};
  if (const auto of = map.Find("of"))
    plume.particles = static_cast<Particles>(of->Choice({"smoke", "dust", "spray"}));
  if (const auto leader = map.Find("follows")) {
    if (object_count == 0) leader->Fail("needs an object to follow");
    plume.follows = static_cast<ObjectId>(leader->Integer(0, object_count - 1));
    RefuseKeys(map, {"vx_mps", "vy_mps"}, "cannot be given together with follows");
  }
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

void ReadAir(YamlMap& map, std::ptrdiff_t object_count, Air& air) {
  ReadItems(
      map, "plumes", kMaxPlumes, [&](YamlMap& keys) { return ReadPlume(keys, object_count); }, air.plumes);
  map.Read("fog_visibility_m", air.fog_visibility_m, 1, kFarthestM);
  map.Read("snow", air.snow, 0, 1);
  map.Read("rain", air.rain, 0, 1);
  if (std::isinf(air.fog_visibility_m) && air.snow == 0 && air.rain == 0) {
    RefuseKeys(map, {"appear_s", "vanish_s", "growth_s"},
               "needs fog or snow or rain: each plume has its own times");
  }
  air.spell = ReadSpell(map);
}

}  // namespace

Motion ReadMotion(YamlMap& map) { return ReadCourse(map, false); }

void ReadWorld(YamlMap& root, Scene& scene) {
  root.Map("ground", [&](YamlMap& map) {
    map.Read("slope_x", scene.ground.slope_x, -1, 1);
    map.Read("slope_y", scene.ground.slope_y, -1, 1);
    ReadItems(map, "patches", kMaxPatches, ReadPatch, scene.ground.patches);
    ReadItems(map, "hills", kMaxHills, ReadHill, scene.ground.hills);
    ReadSurface(map, scene.ground);
  });
  ReadItems(root, "objects", kMaxObjects, ReadObject, scene.objects);
  root.Map("air", [&](YamlMap& map) { ReadAir(map, std::ssize(scene.objects), scene.air); });
}

std::string_view ShapeName(Shape shape) { return kShapeNames.at(static_cast<std::size_t>(shape)); }

}  // namespace lookout
