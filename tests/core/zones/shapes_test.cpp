#include <gmock/gmock.h>

#include <random>

#include "core/base/input_error.hpp"
#include "core/geometry/overlap.hpp"
#include "core/geometry/polygon.hpp"
#include "io/config/config.hpp"
#include "lab/simulation/dice.hpp"
#include "support/property.hpp"
#include "support/simulated_robot.hpp"

namespace lookout {
namespace {

Footprint RandomFootprint(std::mt19937& random) {
  std::uniform_real_distribution<float> spread(-1, 1);
  const Eigen::Vector2f centre_m(4 * spread(random), 4 * spread(random));
  const float size_m = 3 * std::abs(spread(random)) + 0.05F;
  Footprint footprint;
  for (int i = 0; i < 6; ++i)
    footprint.push_back(centre_m + size_m * Eigen::Vector2f(spread(random), spread(random)));
  MakeConvex(footprint);
  return footprint;
}

// Calls `visit` with places 5 mm apart.
template <typename Visit>
void WalkRound(const Footprint& footprint, Visit visit) {
  for (std::size_t i = 0; i < footprint.size(); ++i) {
    const Eigen::Vector2f side = footprint[(i + 1) % footprint.size()] - footprint[i];
    const int steps = 1 + static_cast<int>(side.norm() * 200);
    for (int step = 0; step < steps; ++step) visit(Eigen::Vector2f(footprint[i] + side * step / steps));
  }
}

Footprint OutlineOf(const OrientedBox& box) {
  const Eigen::Rotation2Df heading(box.heading_rad);
  Footprint outline;
  for (const auto& [x, y] : {std::pair(1, 1), std::pair(-1, 1), std::pair(-1, -1), std::pair(1, -1)})
    outline.push_back(box.centre_m + heading * Eigen::Vector2f(x * box.length_m, y * box.width_m) / 2);
  return outline;
}

TEST(Shapes, FreeRangeIsNeverLongerThanToAnyPlaceOnABox) {
  // A cell of the map, for a corner that lies between two shots.
  constexpr float kSlackM = 0.1F;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Dice dice(seed, 0);
    const Eigen::Vector2f centre_m =
        Eigen::Rotation2Df(dice.Uniform(-3.1, 3.1)) * Eigen::Vector2f(dice.Uniform(2, 7), 0);
    SimulatedRobot robot({.objects = {{.motion = {centre_m.x(), centre_m.y(), dice.Uniform(-1.6, 1.6)},
                                       .length_m = dice.Uniform(0.2, 2.2),
                                       .width_m = dice.Uniform(0.2, 2.2),
                                       .height_m = 1.5}}});
    robot.RunFor(std::chrono::milliseconds(300));
    const auto& ranges_m = robot.latest().free_range_m;
    const Footprint outline = OutlineOf(robot.TruthAt(robot.now()).objects.at(0).box);
    std::vector<Eigen::Vector2f> overrun_m;
    WalkRound(outline, [&](const Eigen::Vector2f& place_m) {
      if (ranges_m[DirectionOf(std::atan2(place_m.y(), place_m.x()))] > place_m.norm() + kSlackM)
        overrun_m.push_back(place_m);
    });
    EXPECT_THAT(overrun_m, testing::IsEmpty()) << seed;
    EXPECT_NEAR(std::ranges::min(ranges_m), DistanceToSides(CornersOf(outline), {0, 0}), kSlackM) << seed;
  }
}

TEST(Shapes, DistanceToAnOverlapIsThatOfItsNearestPlace) {
  ExpectProperty(
      [](unsigned seed) {
        std::mt19937 random(seed);
        const Footprint one = RandomFootprint(random);
        const Footprint other = RandomFootprint(random);
        float nearest_m = Contains(CornersOf(one), {0, 0}) && Contains(CornersOf(other), {0, 0}) ? 0 : 99;
        for (const auto& pair : {std::pair(one, other), std::pair(other, one)}) {
          WalkRound(pair.first, [&](const Eigen::Vector2f& place_m) {
            if (Contains(CornersOf(pair.second), place_m)) nearest_m = std::min(nearest_m, place_m.norm());
          });
        }
        RC_ASSERT(std::abs(DistanceToOverlap(CornersOf(one), CornersOf(other)).value_or(99) - nearest_m) <
                  0.01F);
      },
      200);
}

std::vector<Zone> ZonesFrom(const std::string& yaml) {
  return ReadConfig(YamlDocument("zones: " + yaml, "robot.yaml")).perception.zones;
}

TEST(ZoneSettings, CornersMayRunEitherWayAndBeClosed) {
  const Zone zone =
      ZonesFrom("[{name: stop, polygon_m: [[0, 0], [0, 1], [2, 1], [0, 0]], height_m: [0.1, 2]}]").at(0);
  EXPECT_THAT(zone.corners,
              testing::ElementsAre(Eigen::Vector2f(2, 1), Eigen::Vector2f(0, 1), Eigen::Vector2f(0, 0)));
  EXPECT_EQ(zone.top_m, 2);
}

TEST(ZoneSettings, EachMistakeIsNamed) {
  const std::string good = "polygon_m: [[0, 0], [1, 0], [1, 1]]";
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"{name: a, polygon_m: [[0, 0], [1, 1], [1, 0], [0, 1]]}", "sides cross"},
           {"{name: a, polygon_m: [[0, 0], [1, 0], [2, 0]]}", "enclose nothing"},
           {"{name: a, polygon_m: [[0, 0], [0, 0], [0, 0]]}", "enclose nothing"},
           {"{name: a b, " + good + "}", "name"},
           {"{name: a, height_m: [2, 1], " + good + "}", "lowest height"},
           {std::string("{name: a, ").append(good).append("}, {name: a, ").append(good) + "}", "already"}}) {
    EXPECT_THAT([&] { ZonesFrom("[" + mistake.first + "]"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(mistake.second)));
  }
}

}  // namespace
}  // namespace lookout
