#include "lab/training/smoke_scene.hpp"

#include <gmock/gmock.h>

#include "lab/simulation/air_field.hpp"

namespace lookout {
namespace {

TEST(RandomSmokeScene, BeginsInClearAirAndMostlyDoesNotStaySo) {
  constexpr int kScenes = 20;
  int obscured = 0;
  for (int seed = 0; seed < kScenes; ++seed) {
    const Scene scene = RandomSmokeScene(seed);
    EXPECT_TRUE(scene.camera);
    const World world(scene);
    AirField air(scene, world);
    const auto is_obscured_at = [&](double time_s) {
      air.PoseAt(time_s);
      return !air.billows().empty() || air.haze_per_m() > 0;
    };
    EXPECT_FALSE(is_obscured_at(3));
    obscured += static_cast<int>(is_obscured_at(kSmokeSceneS));
  }
  EXPECT_NEAR(obscured, 0.6 * kScenes, 0.25 * kScenes);
}

}  // namespace
}  // namespace lookout
