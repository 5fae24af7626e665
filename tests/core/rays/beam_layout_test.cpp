#include "core/rays/beam_layout.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/geometry/angles.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

// A cylinder of 10 m around a sensor whose cloud has been turned by `tilt_deg`.
std::vector<Point> RingCloud(const std::vector<float>& elevations_deg, float tilt_deg = 0,
                             float intensity = 0.5F) {
  std::vector<Point> cloud;
  for (int column = 0; column < 900; ++column) {
    const float azimuth_rad = kFullTurn<float> * column / 900;
    for (const float elevation_deg : elevations_deg) {
      const float rise_m = 10 * std::tan(Radians(elevation_deg + tilt_deg * std::sin(azimuth_rad)));
      cloud.push_back({10 * std::cos(azimuth_rad), 10 * std::sin(azimuth_rad), rise_m, intensity});
    }
  }
  return cloud;
}

std::vector<float> EvenBeams(int count, float spacing_deg) {
  std::vector<float> elevations_deg(count);
  for (int ring = 0; ring < count; ++ring) elevations_deg[ring] = -20 + spacing_deg * ring;
  return elevations_deg;
}

TEST(BeamLayout, FindsUnevenBeamsAndGivesEachPointItsRing) {
  const std::vector<float> elevations_deg{-25, -15.6F, -11.3F, -4, -3.67F, -3.33F, -3, 0, 7, 15};
  const std::vector<Point> cloud = RingCloud(elevations_deg);
  const BeamLayout beams = EstimateBeamLayout(cloud);
  ASSERT_EQ(beams.elevations_rad.size(), elevations_deg.size());
  for (std::size_t ring = 0; ring < elevations_deg.size(); ++ring) {
    EXPECT_NEAR(Degrees(beams.elevations_rad[ring]), elevations_deg[ring], 0.01);
    EXPECT_EQ(NearestRing(beams, cloud[ring]), ring);
  }
}

TEST(BeamLayout, SmearedRingsKeepTheirSpacing) {
  const auto elevations_rad = EstimateBeamLayout(RingCloud(EvenBeams(32, 1), 2)).elevations_rad;
  EXPECT_NEAR(Degrees(elevations_rad.back() - elevations_rad.front()) / (elevations_rad.size() - 1), 1, 0.1);
}

TEST(BeamLayout, MoreRingsThanThereIsRoomForAreThinned) {
  const auto elevations_rad = EstimateBeamLayout(RingCloud(EvenBeams(201, 0.2F))).elevations_rad;
  EXPECT_EQ(elevations_rad.size(), kMaxLasers);
  EXPECT_NEAR(Degrees(elevations_rad.back()), 20, 0.01);
}

TEST(BeamLayout, KnowsEitherIntensityScale) {
  EXPECT_EQ(EstimateBeamLayout(RingCloud({0, 1}, 0, 1)).full_intensity, 1);
  EXPECT_EQ(EstimateBeamLayout(RingCloud({0, 1}, 0, 40)).full_intensity, 255);
}

TEST(BeamLayout, AnyCloudGivesARisingLayout) {
  ExpectProperty(
      [](const std::vector<std::array<std::int8_t, 3>>& corners) {
        std::vector<Point> cloud{{NAN, 1, 1, NAN}, {INFINITY, 0, 0, 0}, {}, {3e38F, 3e38F, 3e38F, 0}};
        for (const auto& [x, y, z] : corners) cloud.push_back({1.0F * x, 0.1F * y, 1.0F * z, 0});
        cloud.resize(*rc::gen::inRange<std::size_t>(0, cloud.size() + 1));
        const auto elevations_rad = EstimateBeamLayout(cloud).elevations_rad;
        RC_ASSERT(elevations_rad.size() >= 2U);
        const bool rising =
            std::ranges::adjacent_find(elevations_rad, std::greater_equal()) == elevations_rad.end();
        RC_ASSERT(rising);
      },
      300);
}

}  // namespace
}  // namespace lookout
