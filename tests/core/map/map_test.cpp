#include <gmock/gmock.h>

#include <Eigen/Geometry>
#include <cmath>

#include "core/map/empty_space.hpp"
#include "core/map/surface_map.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// A wall two metres square about `centre_m`, as seen from four metres before it.
struct WallPatch {
  Eigen::Vector3d centre_m{4, 0, 1};
  Eigen::Vector3d normal = Eigen::Vector3d::UnitX();

  [[nodiscard]] MapPoint At(double aside_m, double up_m, double off_m = 0) const {
    const Eigen::Vector3d up = Eigen::Vector3d::UnitZ();
    const Eigen::Vector3d from_centre_m = aside_m * up.cross(normal) + up_m * up + off_m * normal;
    return {centre_m + from_centre_m, (from_centre_m + 4 * normal).cast<float>()};
  }

  void AddTo(SurfaceMap& map, Instant time) const {
    // Spread evenly, in an order that covers the whole wall early.
    for (int i = 0; i < 1500; ++i)
      map.Add(At(std::fmod(i * 0.75488, 1) * 2 - 1, std::fmod(i * 0.56984, 1) * 2 - 1), time, true);
  }
};

TEST(SurfaceMap, GivesTheDistanceFromAWallThatFacesAnyWayAtAnyPlace) {
  ExpectProperty([] {
    const double facing_rad = *rc::gen::inRange(0, 628) / 100.0;
    const WallPatch wall{
        {*rc::gen::inRange(-1'000'000, 1'000'000) / 70.0, *rc::gen::inRange(-999, 999) / 7.0, 1},
        {std::cos(facing_rad), std::sin(facing_rad), 0}};
    SurfaceMap map(1 << 12);
    wall.AddTo(map, Instant(1s));
    wall.AddTo(map, Instant(2s));
    int found = 0;
    for (int step = -5; step <= 5; ++step) {
      const SurfaceMap::Hit hit = map.Find(wall.At(0.1 * step, 0.07 * step, 0.02));
      if (hit.surfel == nullptr) continue;
      ++found;
      RC_ASSERT(std::abs(std::abs(hit.surfel->normal.dot(hit.from_mean_m)) - 0.02) < 0.005);
    }
    RC_ASSERT(found > 5);
  });
}

TEST(SurfaceMap, ASurfaceCountsOnceItHasStoodAndUntilItIsMissedOrLeftFarBehind) {
  const WallPatch wall;
  SurfaceMap map(1 << 12);
  wall.AddTo(map, Instant(5s));
  EXPECT_EQ(map.Find(wall.At(0, 0)).surfel, nullptr);
  wall.AddTo(map, Instant(6s));
  const SurfaceMap::Hit hit = map.Find(wall.At(0, 0));
  ASSERT_NE(hit.surfel, nullptr);
  for (int miss = 0; miss < 12; ++miss) map.Judge(hit.voxel, false);
  EXPECT_NE(map.Find(wall.At(0, 0)).surfel, hit.surfel);

  EXPECT_NE(map.Find(wall.At(0.6, 0.6)).surfel, nullptr);
  map.Drive(200);
  EXPECT_EQ(map.Find(wall.At(0.6, 0.6)).surfel, nullptr);
}

TEST(EmptySpace, IsWhatLayWellBeforeTheEchoesAndNothingElse) {
  EmptySpace space;
  EXPECT_FALSE(space.WasSeenEmpty({3, 0, 0}));
  for (Instant time(0s); time < Instant(3s); time += 50ms) {
    if (!space.Begin(time, 100ms, Eigen::Vector3d::Zero())) continue;
    for (int aside = -80; aside <= 80; ++aside) {
      for (int up = -40; up <= 40; ++up) space.Add(Eigen::Vector3d(6, 0.05 * aside, 0.05 * up).cast<float>());
    }
  }
  EXPECT_TRUE(space.WasSeenEmpty({3, 0, 0}));
  EXPECT_FALSE(space.WasSeenEmpty({5.95, 0, 0}));
  EXPECT_FALSE(space.WasSeenEmpty({8, 0, 0}));
  EXPECT_FALSE(space.WasSeenEmpty({-3, 0, 0}));  // No echo came from there.
  space.Clear();
  EXPECT_FALSE(space.WasSeenEmpty({3, 0, 0}));
}

}  // namespace
}  // namespace lookout
