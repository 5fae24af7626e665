#include "lab/training/site_scene.hpp"

#include <algorithm>
#include <vector>

#include "lab/training/things.hpp"

namespace lookout {
namespace {

constexpr float kSiteHalfM = 14;
constexpr float kRoundHalfM = 6;
constexpr int kFixtureTypes = 12;
constexpr int kFixtures = 48;
constexpr int kWalkers = 16;
constexpr int kBystanders = 2;

// None of these is among the built-in model's scenes.
Thing PlantFixture(SceneDice& dice, int type) {
  const float height_m = dice.Uniform(1.45F, 1.9F);
  const float width_m = dice.Uniform(0.38F, 0.55F);
  const float depth_m = dice.Uniform(0.25F, 0.4F);
  const SceneObject cap = Part(Shape::kPole, {0.16F, 0.16F, 0.18F}, {.lift_m = height_m - 0.18F});
  const auto gas_bottle = [&](float y_m) {
    return Part(Shape::kPole, {0.22F, 0.22F, height_m - 0.15F}, {0, y_m});
  };
  switch (type % 3) {
    case 0:  // A coat on a stand.
      return {
          .parts = {cap, Part(Shape::kPole, {0.07F, 0.07F, height_m}),
                    Part(Shape::kPole, {depth_m, width_m, 0.55F * height_m}, {.lift_m = 0.33F * height_m})}};
    case 1:
      return {.parts = {cap, gas_bottle(-0.13F), gas_bottle(0.13F)}};
    default:  // A vessel on two legs.
      return {.parts = {cap, Part(Shape::kPole, {0.1F, 0.1F, 0.7F}, {0, -0.14F}),
                        Part(Shape::kPole, {0.1F, 0.1F, 0.7F}, {0, 0.14F}),
                        Part(Shape::kPole, {width_m, width_m, height_m - 0.85F}, {.lift_m = 0.7F})}};
  }
}

std::vector<Thing> FixtureTypes(SiteStyle style) {
  SceneDice dice(static_cast<std::uint64_t>(style), kLayoutStream);
  std::vector<Thing> types;
  types.reserve(kFixtureTypes);
  for (int type = 0; type < kFixtureTypes; ++type) {
    types.push_back(style == SiteStyle::kPlant && type % 2 == 0 ? PlantFixture(dice, type / 2)
                                                                : RandomFurniture(dice));
  }
  return types;
}

// Clear of the robot's round and of the places that are taken.
Eigen::Vector2f FreePlace(SceneDice& dice, std::vector<Eigen::Vector2f>& taken_m) {
  constexpr float kRoomM = 2;
  for (;;) {
    const Eigen::Vector2f place_m =
        (kSiteHalfM - kRoomM) * Eigen::Vector2f{dice.Uniform(-1, 1), dice.Uniform(-1, 1)};
    const auto is_close = [&](const Eigen::Vector2f& other_m) { return (other_m - place_m).norm() < kRoomM; };
    if (std::abs(place_m.cwiseAbs().maxCoeff() - kRoundHalfM) < 1.5F ||
        std::ranges::any_of(taken_m, is_close))
      continue;
    return taken_m.emplace_back(place_m);
  }
}

void AddFixture(Scene& scene, const Thing& thing, const Eigen::Vector2f& at_m, float heading_rad) {
  for (SceneObject part : thing.parts) {
    const Eigen::Vector2d place_m =
        at_m.cast<double>() +
        Eigen::Rotation2Dd(heading_rad) * Eigen::Vector2d(part.motion.x_m, part.motion.y_m);
    part.motion = {
        .x_m = place_m.x(), .y_m = place_m.y(), .heading_rad = part.motion.heading_rad + heading_rad};
    scene.objects.push_back(part);
  }
}

void AddSitePerson(Scene& scene, SiteStyle style, SceneDice& dice, const Motion& motion) {
  const float height_m = dice.Uniform(1.5F, 1.95F);
  scene.objects.push_back({.shape = Shape::kPerson,
                           .motion = motion,
                           .height_m = height_m,
                           .variant = static_cast<std::uint32_t>(dice.Count(0, 1000))});
  if (style != SiteStyle::kPlant) return;
  SceneObject gown =
      Part(Shape::kPole, {0.42F, dice.Uniform(0.52F, 0.62F), 0.68F * height_m}, {.lift_m = 0.1F});
  gown.motion = motion;
  scene.objects.push_back(gown);
}

bool IsWayFree(const Waypoint& from, const Waypoint& to, const std::vector<Eigen::Vector2f>& taken_m) {
  constexpr double kElbowRoomM = 0.8;
  const Eigen::Vector2d start_m(from.x_m, from.y_m);
  const Eigen::Vector2d way_m = Eigen::Vector2d(to.x_m, to.y_m) - start_m;
  return std::ranges::none_of(taken_m, [&](const Eigen::Vector2f& place_m) {
    const Eigen::Vector2d offset_m = place_m.cast<double>() - start_m;
    return (offset_m - std::clamp(offset_m.dot(way_m) / way_m.squaredNorm(), 0.0, 1.0) * way_m).norm() <
           kElbowRoomM;
  });
}

// There and back, between the fixtures.
Motion Errands(SceneDice& dice, const std::vector<Eigen::Vector2f>& taken_m) {
  constexpr int kMostTries = 5000;
  constexpr std::size_t kStops = 8;
  Motion motion{.speed_mps = dice.Uniform(0.7F, 1.7F), .loop = true, .head_start_s = dice.Uniform(0, 60)};
  std::vector<Waypoint>& path = motion.path;
  for (int tries = 0; tries < kMostTries && path.size() < kStops; ++tries) {
    const Waypoint next{(kSiteHalfM - 1) * dice.Uniform(-1, 1), (kSiteHalfM - 1) * dice.Uniform(-1, 1),
                        dice.Chance(0.2F) ? dice.Uniform(2, 15) : 0};
    if (IsWayFree(path.empty() ? Waypoint{next.x_m + 1, next.y_m} : path.back(), next, taken_m))
      path.push_back(next);
  }
  const std::vector<Waypoint> there = path;
  if (there.size() > 2) path.insert(path.end(), there.rbegin() + 1, there.rend() - 1);
  return motion;
}

}  // namespace

Scene SiteScene(SiteStyle style, std::uint64_t seed) {
  constexpr double kTurn = kRoundHalfM;
  Scene scene{.vehicle = {{.path = {{-kTurn, -kTurn}, {kTurn, -kTurn}, {kTurn, kTurn}, {-kTurn, kTurn}},
                           .speed_mps = 0.8,
                           .loop = true}},
              .seed = seed};
  if (style == SiteStyle::kPlant) {
    scene.sensor.mount = {.position_m = {0, 0, 1.9F}, .pitch_rad = Radians(7.0F)};
    scene.sensor.range_noise_m = 0.02F;
  }
  for (const double side_m : {-kSiteHalfM, kSiteHalfM}) {
    scene.objects.push_back(Wall({side_m, -kSiteHalfM}, {side_m, kSiteHalfM}, 4));
    scene.objects.push_back(Wall({-kSiteHalfM, side_m}, {kSiteHalfM, side_m}, 4));
  }
  SceneDice dice(seed, kLayoutStream);
  const std::vector<Thing> types = FixtureTypes(style);
  std::vector<Eigen::Vector2f> taken_m;
  for (int i = 0; i < kFixtures + kBystanders; ++i) {
    const Eigen::Vector2f at_m = FreePlace(dice, taken_m);
    const float heading_rad = dice.Uniform(0, kFullTurn<float>);
    if (i < kFixtures) {
      AddFixture(scene, types[i % kFixtureTypes], at_m, heading_rad);
    } else {
      AddSitePerson(scene, style, dice, {.x_m = at_m.x(), .y_m = at_m.y(), .heading_rad = heading_rad});
    }
  }
  for (int i = 0; i < kWalkers; ++i) AddSitePerson(scene, style, dice, Errands(dice, taken_m));
  return scene;
}

}  // namespace lookout
