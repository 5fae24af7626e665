#include "lab/baselines/baselines.hpp"

#include <gmock/gmock.h>

#include "core/geometry/angles.hpp"

namespace lookout::baselines {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

Lidar Vlp16() {
  Lidar lidar{.beams = {}, .height_m = 1};
  for (int ring = 0; ring < 16; ++ring) {
    lidar.beams.elevations_rad.push_back(Radians(static_cast<float>(2 * ring - 15)));
  }
  return lidar;
}

// Five points that begin at each of the places.
Points Clumps(const Points& places) {
  Points points;
  for (const auto& place : places) {
    for (int i = 0; i < 5; ++i)
      points.emplace_back(place + Eigen::Vector3f(0, 0, 0.001F * static_cast<float>(i)));
  }
  return points;
}

// A floor, and two boards that hang 0.5 m above it: one across 180 degrees, where the azimuth wraps.
Points FloorAndBoards() {
  Points points;
  for (const float elevation_rad : Vlp16().beams.elevations_rad) {
    for (int step = 0; step < 1800; ++step) {
      const float bearing_rad = Radians(0.2F * static_cast<float>(step));
      const Eigen::Vector3f ray(std::cos(bearing_rad), std::sin(bearing_rad), std::tan(elevation_rad));
      if (std::abs(ray.y()) < 0.1F && std::abs(ray.z()) < 0.12F) {
        points.emplace_back(4 * ray);
      } else if (ray.z() < -0.05F) {
        points.emplace_back(ray / -ray.z());
      }
    }
  }
  return points;
}

TEST(Baselines, EuclideanJoinsWithinItsToleranceInSpaceAndAutowareFromAbove) {
  EXPECT_THAT(ClusterEuclidean(Clumps({{5, 0, 0}, {5.52F, -0.52F, 0}}), Vlp16()), SizeIs(1));
  EXPECT_THAT(ClusterEuclidean(Clumps({{5, 0, 0}, {5.54F, -0.54F, 0}}), Vlp16()), SizeIs(2));
  EXPECT_THAT(ClusterEuclidean(Clumps({{5, 0, 0}, {5, 0, 2}}), Vlp16()), SizeIs(2));
  EXPECT_THAT(ClusterAsAutoware(Clumps({{5, 0, 0}, {5, 0, 2}}), Vlp16()), SizeIs(1));
  EXPECT_THAT(ClusterEuclidean({{5, 0, 0}}, Vlp16()), IsEmpty());
}

TEST(Baselines, AdaptiveHasFortyCentimetresAtNineMetresAndCutsAtARegionsEdge) {
  EXPECT_THAT(ClusterAdaptively(Clumps({{9, 0, 0}, {9, 0.39F, 0}}), Vlp16()), SizeIs(1));
  EXPECT_THAT(ClusterAdaptively(Clumps({{9, 0, 0}, {9, 0.41F, 0}}), Vlp16()), SizeIs(2));
  EXPECT_THAT(ClusterAdaptively(Clumps({{7.99F, 0, 0}, {8.01F, 0, 0}}), Vlp16()), SizeIs(2));
}

TEST(Baselines, EachClusteringFindsTwoBoards) {
  const Points boards = CutByHeight(FloorAndBoards(), Vlp16());
  for (const auto cluster :
       {ClusterByRuns, ClusterByDepth, ClusterEuclidean, ClusterAsAutoware, ClusterAdaptively}) {
    const Boxes boxes = cluster(boards, Vlp16());
    ASSERT_THAT(boxes, SizeIs(2));
    EXPECT_NEAR(boxes[0].sizes().y(), 0.78, 0.03);
    EXPECT_THAT(cluster({}, Vlp16()), IsEmpty());
  }
}

TEST(Baselines, EachGroundStepTakesTheFloorAndLeavesTheBoards) {
  const auto by_rays =
      +[](const Points& points, const Lidar& lidar) { return FilterByRays(points, lidar, 0.02F); };
  const Points scan = FloorAndBoards();
  const auto on_floor = [](const Eigen::Vector3f& point) { return point.z() < -0.9F; };
  const auto floor_count = std::ranges::count_if(scan, on_floor);
  for (const auto remove : {CutByHeight, by_rays, RemoveFittedPlanes, RemoveBySlopeImage}) {
    const Points kept = remove(scan, Vlp16());
    const auto floor_kept = std::ranges::count_if(kept, on_floor);
    EXPECT_LT(floor_kept, floor_count / 20);
    EXPECT_GT(std::ssize(kept) - floor_kept, (std::ssize(scan) - floor_count) * 3 / 4);
    EXPECT_THAT(remove({}, Vlp16()), IsEmpty());
  }
}

}  // namespace
}  // namespace lookout::baselines
