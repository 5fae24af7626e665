#include <gmock/gmock.h>

#include <random>

#include "core/base/input_error.hpp"
#include "core/geometry/polygon.hpp"
#include "core/zones/free_range.hpp"
#include "io/config/config.hpp"
#include "support/property.hpp"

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

TEST(Shapes, FreeRangeIsNeverLongerThanToAnyPlaceOnTheOutline) {
  ExpectProperty([](unsigned seed) {
    std::mt19937 random(seed);
    const Footprint footprint = RandomFootprint(random);
    RangeByDirection ranges_m;
    ranges_m.fill(20);
    ShortenTo(CornersOf(footprint), ranges_m);
    float nearest_m = 20;
    WalkRound(footprint, [&](const Eigen::Vector2f& place_m) {
      nearest_m = std::min(nearest_m, place_m.norm());
      RC_ASSERT(ranges_m[DirectionOf(std::atan2(place_m.y(), place_m.x()))] < place_m.norm() + 0.01F);
    });
    if (!Contains(CornersOf(footprint), {0, 0})) RC_ASSERT(std::ranges::min(ranges_m) > nearest_m - 0.01F);
  });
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
