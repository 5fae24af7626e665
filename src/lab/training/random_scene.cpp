#include "lab/training/random_scene.hpp"

#include <algorithm>
#include <array>

#include "lab/training/things.hpp"

namespace lookout {
namespace {

using Eigen::Vector2f;

struct LidarType {
  int rings;
  float lowest_deg;
  float highest_deg;
  float crowding;  // 0: evenly spaced beams. Towards 1: ever more of them near the horizon.
};

constexpr std::array<LidarType, 10> kLidarTypes = {{{16, -15, 15, 0},
                                                    {16, -15, 15, 0},
                                                    {16, -10, 10, 0},
                                                    {32, -30.7F, 10.7F, 0},
                                                    {32, -30.7F, 10.7F, 0},
                                                    {32, -25, 15, 0.75F},
                                                    {64, -24.8F, 2.5F, 0.2F},
                                                    {64, -24.8F, 2.5F, 0.2F},
                                                    {64, -20, 15, 0.4F},
                                                    {128, -25, 15, 0.65F}}};

BeamLayout RandomBeams(SceneDice& dice) {
  const LidarType& type = kLidarTypes[dice.Count(0, kLidarTypes.size() - 1)];
  const float stretch = dice.Uniform(0.9F, 1.1F);  // So that no rule can rest on one product's angles.
  const float horizon = -type.lowest_deg / (type.highest_deg - type.lowest_deg);
  BeamLayout beams;
  for (int ring = 0; ring < type.rings; ++ring) {
    const float place = static_cast<float>(ring) / static_cast<float>(type.rings - 1) - horizon;
    const float outwards = place < 0 ? -place / horizon : place / (1 - horizon);
    const float bent = outwards * (1 - type.crowding + type.crowding * outwards * outwards * outwards);
    beams.elevations_rad.push_back(
        Radians(stretch * bent * (place < 0 ? type.lowest_deg : type.highest_deg)));
  }
  return beams;
}

// Puts things into a scene, and keeps them out of each other and off the sensor.
class SceneLayout {
 public:
  explicit SceneLayout(TrainingScene& scene) : scene_(scene) {}

  // False, and nothing is done, if the place is taken.
  bool Place(const Thing& thing, const Vector2f& at_m, float heading_rad) {
    const Eigen::Isometry2f pose = Eigen::Translation2f(at_m) * Eigen::Rotation2Df(heading_rad);
    const Plot plot{Extent(thing), pose};
    if (std::ranges::any_of(plots_,
                            [&](const Plot& other) { return plot.Meets(other) && other.Meets(plot); })) {
      return false;
    }
    plots_.push_back(plot);
    Add(thing, pose);
    return true;
  }

  // Takes up no ground.
  void Add(const Thing& thing, const Eigen::Isometry2f& pose) {
    const Vector2f velocity_mps = pose.linear().col(0) * thing.speed_mps;
    for (SceneObject part : thing.parts) {
      const Vector2f at_m = pose * Centre(part);
      part.motion = {.x_m = at_m.x(),
                     .y_m = at_m.y(),
                     .heading_rad = part.motion.heading_rad + Eigen::Rotation2Df(pose.linear()).angle(),
                     .vx_mps = velocity_mps.x(),
                     .vy_mps = velocity_mps.y()};
      part.variant = static_cast<std::uint32_t>(scene_.scene.seed + scene_.scene.objects.size());
      scene_.scene.objects.push_back(part);
      scene_.thing_of_object.push_back(scene_.kind_of_thing.size());
    }
    scene_.kind_of_thing.push_back(thing.kind);
  }

 private:
  struct Plot {
    Eigen::AlignedBox2f extent_m;
    Eigen::Isometry2f pose;

    // Along this plot's own two axes.
    [[nodiscard]] bool Meets(const Plot& other) const {
      return extent_m.intersects(other.extent_m.transformed(pose.inverse() * other.pose));
    }
  };

  static Vector2f Centre(const SceneObject& part) {
    return Eigen::Vector2d(part.motion.x_m, part.motion.y_m).cast<float>();
  }

  static Eigen::AlignedBox2f Extent(const Thing& thing) {
    Eigen::AlignedBox2f extent_m;
    for (const SceneObject& part : thing.parts) {
      const bool is_tree = part.shape == Shape::kTree;  // There is room under its crown.
      const Vector2f half_m = is_tree ? Vector2f(0.3F, 0.3F) : Vector2f(part.length_m / 2, part.width_m / 2);
      extent_m.extend(Centre(part) - half_m).extend(Centre(part) + half_m);
    }
    return extent_m;
  }

  TrainingScene& scene_;
  std::vector<Plot> plots_{
      {{Vector2f(-0.7F, -0.7F), Vector2f(0.7F, 0.7F)}, Eigen::Isometry2f::Identity()}};  // The carrier.
};

float AnyHeading(SceneDice& dice) { return dice.Uniform(0, kFullTurn<float>); }

template <typename Where>
void Scatter(SceneLayout& layout, SceneDice& dice, Thing (*make)(SceneDice&), int count, const Where& where) {
  for (int i = 0; i < count; ++i) {
    const Thing thing = make(dice);
    const Vector2f at_m = where();
    const float heading_rad = AnyHeading(dice);
    if (!layout.Place(thing, at_m, heading_rad) || thing.kind != Kind::kPedestrian) continue;
    // People keep company, often shoulder to shoulder.
    Eigen::Isometry2f pose = Eigen::Translation2f(at_m) * Eigen::Rotation2Df(heading_rad);
    for (int companions = 0; companions < 2 && dice.Chance(0.3F); ++companions) {
      pose.translate(Vector2f{dice.Uniform(-0.35F, 0.35F), dice.Uniform(0.45F, 0.8F)});
      Thing companion = make(dice);
      companion.speed_mps = thing.speed_mps;
      layout.Add(companion, pose);
    }
  }
}

// Vehicles nose to tail or side by side, which hide much of each other.
void AddVehicleRow(SceneLayout& layout, SceneDice& dice, float y_m, float reach_m) {
  const bool side_by_side = dice.Chance(0.25F);
  const float heading_rad = Radians(side_by_side ? 90.0F : 0.0F) + (dice.Chance(0.5F) ? Radians(180.0F) : 0);
  const float occupancy = dice.Uniform(0.2F, 0.9F);
  const float pitch_m = side_by_side ? 2.7F : 5.9F;
  const int count = dice.Count(3, 10);
  const float start_m = dice.Uniform(-reach_m, 0);
  for (int i = 0; i < count; ++i) {
    if (!dice.Chance(occupancy)) continue;
    Thing vehicle = RandomVehicle(dice);
    vehicle.speed_mps = 0;
    const Vector2f at_m{start_m + pitch_m * static_cast<float>(i), y_m + dice.Uniform(-0.3F, 0.3F)};
    layout.Place(vehicle, at_m, heading_rad + dice.Uniform(-0.06F, 0.06F));
    if (!dice.Chance(0.25F)) continue;
    // Posts and trees stand at the kerb, and branches hang over what is parked there.
    const Thing neighbour = RandomStreetClutter(dice);
    layout.Place(neighbour, at_m + Vector2f{dice.Uniform(-2, 2), std::copysign(dice.Uniform(1.2F, 2), y_m)},
                 0);
  }
}

void AddStreetSide(TrainingScene& scene, SceneLayout& layout, SceneDice& dice, float side, float reach_m) {
  const float kerb_m = dice.Uniform(3.5F, 10);
  if (dice.Chance(0.6F)) {
    scene.scene.ground.patches.push_back({.y_m = side * (kerb_m + reach_m),
                                          .length_m = 4 * reach_m,
                                          .width_m = 2 * reach_m,
                                          .height_m = dice.Uniform(0.05F, 0.18F)});
  }
  if (dice.Chance(0.2F)) {  // A bank, steep enough to be an obstacle.
    const float run_m = dice.Uniform(2, 6);
    scene.scene.ground.patches.push_back({.x_m = dice.Uniform(-reach_m, reach_m),
                                          .y_m = side * (kerb_m + dice.Uniform(4, 10)),
                                          .heading_rad = side * Radians(90.0F),
                                          .length_m = run_m,
                                          .width_m = dice.Uniform(8, 30),
                                          .rise_m = run_m * dice.Uniform(0.4F, 0.9F)});
  }
  if (dice.Chance(0.7F)) AddVehicleRow(layout, dice, side * (kerb_m - 1.1F), reach_m);
  for (float x_m = -reach_m; x_m < reach_m;) {
    const float length_m = dice.Scale(3, 20);
    const Thing boundary = RandomBoundary(dice, length_m);
    const Vector2f at_m{x_m + length_m / 2, side * (kerb_m + dice.Scale(2, 14))};
    layout.Place(boundary, at_m, dice.Chance(0.8F) ? 0 : Radians(90.0F));
    x_m += length_m + dice.Scale(0.5F, 8);
  }
}

void BuildOutdoors(TrainingScene& scene, SceneDice& dice) {
  const float mounting = dice.Uniform();
  const float height_m = mounting < 0.25F   ? dice.Uniform(0.4F, 1.4F)
                         : mounting < 0.85F ? dice.Uniform(1.4F, 2.4F)
                                            : dice.Uniform(2.4F, 6);
  scene.scene.sensor.mount.position_m.z() = height_m;
  scene.scene.ground = {dice.Uniform(-0.03F, 0.03F), dice.Uniform(-0.03F, 0.03F)};

  // More beams tell shapes from further away.
  const float reach_m = dice.Uniform(5, 8) * std::sqrt(static_cast<float>(scene.beams.elevations_rad.size()));
  SceneLayout layout(scene);
  if (dice.Chance(0.7F)) {
    for (const float side : {-1.0F, 1.0F}) AddStreetSide(scene, layout, dice, side, reach_m);
    // Traffic ahead and behind shows only one end.
    const auto in_lane = [&] { return Vector2f{dice.Uniform(-reach_m, reach_m), dice.Uniform(-3.5F, 3.5F)}; };
    for (int i = dice.Count(2, 8); i > 0; --i) {
      const Thing vehicle = RandomVehicle(dice);
      const Vector2f at_m = in_lane();
      layout.Place(vehicle, at_m, dice.Chance(0.5F) ? 0 : Radians(180.0F));
    }
  }
  const auto anywhere = [&]() -> Vector2f {
    const float distance_m = 1 + reach_m * std::pow(dice.Uniform(), 0.8F);
    return Eigen::Rotation2Df(AnyHeading(dice)) * Vector2f(distance_m, 0);
  };
  Scatter(layout, dice, RandomVehicle, dice.Count(5, 12), anywhere);
  Scatter(layout, dice, RandomCyclist, dice.Count(4, 10), anywhere);
  Scatter(layout, dice, RandomPedestrian, dice.Count(10, 24), anywhere);
  const auto short_boundary = [](SceneDice& own) { return RandomBoundary(own, own.Uniform(1, 8)); };
  Scatter(layout, dice, short_boundary, dice.Count(4, 14), anywhere);
  Scatter(layout, dice, RandomStreetClutter, dice.Count(40, 100), anywhere);
}

void BuildIndoors(TrainingScene& scene, SceneDice& dice) {
  const float ceiling_m = dice.Scale(2.4F, 6);
  scene.scene.sensor.mount.position_m.z() = dice.Scale(0.3F, 0.65F * ceiling_m);
  const Vector2f least_m{-dice.Scale(2, 16), -dice.Scale(1.2F, 12)};
  const Vector2f most_m{dice.Scale(4, 16), dice.Scale(3, 12)};
  const Vector2f centre_m = (least_m + most_m) / 2;
  const Vector2f size_m = most_m - least_m;

  SceneLayout layout(scene);
  const auto wall = [&](float length_m) {
    return Thing{.parts = {Part(Shape::kBox, {length_m, 0.15F, ceiling_m})}};
  };
  for (const Vector2f& corner_m : {least_m, most_m}) {
    layout.Place(wall(size_m.x() - 0.2F), {centre_m.x(), corner_m.y()}, 0);
    layout.Place(wall(size_m.y()), {corner_m.x(), centre_m.y()}, Radians(90.0F));
  }
  layout.Add(
      {.parts = {Part(Shape::kBox, {size_m.x(), size_m.y(), 0.1F}, {centre_m.x(), centre_m.y(), ceiling_m})}},
      Eigen::Isometry2f::Identity());

  const auto inside = [&] {
    return Vector2f{dice.Uniform(least_m.x(), most_m.x()), dice.Uniform(least_m.y(), most_m.y())};
  };
  for (int i = dice.Count(0, 4); i > 0; --i) {
    const Thing partition = wall(dice.Scale(0.4F, 5));
    const Vector2f at_m = inside();
    layout.Place(partition, at_m, dice.Chance(0.5F) ? 0 : Radians(90.0F));
  }
  const int furniture = std::min(100, static_cast<int>(size_m.prod() * dice.Uniform(0.15F, 0.8F)));
  Scatter(layout, dice, RandomPedestrian, 2 + furniture / 7, inside);
  Scatter(layout, dice, RandomFurniture, furniture, inside);
}

}  // namespace

TrainingScene RandomScene(std::uint64_t seed) {
  SceneDice dice(seed, kLayoutStream);
  TrainingScene scene;
  scene.beams = RandomBeams(dice);
  scene.azimuth_step_rad = Radians(dice.Scale(0.14F, 0.4F));
  scene.scene.seed = seed;

  Sensor& sensor = scene.scene.sensor;
  sensor.range_noise_m = dice.Uniform(0.005F, 0.03F);
  sensor.dropout = dice.Scale(0.005F, 0.2F);
  sensor.max_range_m = dice.Uniform(60, 130);
  sensor.mount.roll_rad = Radians(dice.Uniform(-1.5F, 1.5F));
  sensor.mount.pitch_rad = Radians(dice.Uniform(-1.5F, 1.5F));
  sensor.mount.yaw_rad = AnyHeading(dice);

  if (dice.Chance(0.2F)) {
    BuildIndoors(scene, dice);
  } else {
    BuildOutdoors(scene, dice);
  }
  return scene;
}

}  // namespace lookout
