#include "core/classification/features.hpp"

#include <gmock/gmock.h>

#include <Eigen/Geometry>
#include <numeric>
#include <set>

#include "core/classification/classifier.hpp"
#include "core/classification/model.hpp"
#include "core/geometry/angles.hpp"
#include "support/property.hpp"

namespace lookout {
namespace {

using testing::ElementsAre, testing::FloatNear;

// A board 10 m ahead, 1 m wide and 2 m high, in the order in which a lidar fires.
std::vector<Point> Board(int columns, int rings) {
  std::vector<Point> points;
  for (int column = 0; column < columns; ++column) {
    for (int ring = 0; ring < rings; ++ring) {
      points.push_back({10, static_cast<float>(column) / static_cast<float>(columns - 1) - 0.5F,
                        2 * static_cast<float>(ring) / static_cast<float>(rings - 1) - 1, 0.5F});
    }
  }
  return points;
}

Cluster ClusterOf(std::span<const Point> points) {
  Cluster cluster;
  cluster.points = points;
  cluster.box.length_m = 1;
  cluster.bottom_m = -1;
  cluster.top_m = 1;
  cluster.ground_m = -1.2F;
  return cluster;
}

std::vector<float> Group(const Features& features, const FeatureGroup& group) {
  return {features.begin() + group.first, features.begin() + group.first + group.size};
}

auto About(float value) { return FloatNear(value, 1e-3F); }

TEST(Features, MatchValuesWorkedOutByHand) {
  const auto points = Board(3, 3);
  const Features features = Describe(ClusterOf(points));
  EXPECT_THAT(Group(features, feature::kPointCount), ElementsAre(9));
  EXPECT_THAT(Group(features, feature::kNearestRange), ElementsAre(About(10)));
  EXPECT_THAT(Group(features, feature::kCovariance),
              ElementsAre(About(1.0F / 6), About(0), About(0), About(0), About(0), About(2.0F / 3)));
  EXPECT_THAT(Group(features, feature::kInertia),
              ElementsAre(About(0.4F), About(0), About(0), About(0.5F), About(0), About(0.1F)));
  EXPECT_THAT(Group(features, feature::kStature), ElementsAre(About(2.2F), About(0.2F), About(2)));
  EXPECT_THAT(Group(features, feature::kSliceSize).front(), About(1));
  EXPECT_THAT(Group(features, feature::kSliceRange).back(), About(std::sqrt(101.0F)));
  EXPECT_EQ(Group(features, feature::kSliceRange)[1], 0) << "an empty slice";
  EXPECT_THAT(Group(features, feature::kIntensity)[12], About(1));
  EXPECT_THAT(Group(features, feature::kIntensity).back(), About(0.5F));
  for (const FeatureGroup& group : {feature::kMainHistogram, feature::kSideHistogram}) {
    const auto bins = Group(features, group);
    EXPECT_THAT(std::reduce(bins.begin(), bins.end()), About(1));
  }
}

TEST(Features, ShapeDoesNotDependOnTheBearing) {
  auto points = Board(5, 4);
  for (Point& point : points) point.x_m += 0.3F * point.y_m + 0.1F * point.z_m;
  const Features ahead = Describe(ClusterOf(points));
  for (Point& point : points) {
    const Eigen::Vector2f turned =
        Eigen::Rotation2Df(Radians(130.0F)) * Eigen::Vector2f(point.x_m, point.y_m);
    point = {turned.x(), turned.y(), point.z_m, point.intensity};
  }
  const Features behind = Describe(ClusterOf(points));
  for (const FeatureGroup& group : {feature::kCovariance, feature::kSliceSize, feature::kBands}) {
    EXPECT_THAT(Group(behind, group), testing::Pointwise(FloatNear(1e-3F), Group(ahead, group)))
        << group.name;
  }
}

TEST(Features, SampleOfALargeClusterMeetsAllRings) {
  const auto points = Board(128, 32);  // A fixed stride would meet one ring only.
  const auto covariance = Group(Describe(ClusterOf(points)), feature::kCovariance);
  EXPECT_NEAR(covariance.front(), 1.0 / 12, 0.01);
  EXPECT_NEAR(covariance.back(), 4.0 / 12, 0.03);
}

TEST(Features, AreFiniteWhateverThePoints) {
  ExpectProperty([] {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const auto value = rc::gen::element(0.0F, 0.0F, 1.0F, -7.5F, 1e-30F, 1e30F, kInfinity, std::nanf(""));
    std::vector<Point> points(*rc::gen::element(0, 1, 2, 9, 140));
    for (Point& point : points) point = {*value, *value, *value, *value};
    Cluster cluster;
    cluster.points = points;
    for (const float each : Describe(cluster)) RC_ASSERT(std::isfinite(each));
  });
}

TEST(Features, OfAGroupAreTheSameWhenOnlyItIsWanted) {
  const auto points = Board(8, 8);
  const Cluster cluster = ClusterOf(points);
  for (const FeatureGroup& group : kFeatureGroups) {
    EXPECT_EQ(Group(Describe(cluster, GroupSet().set(group.first)), group), Group(Describe(cluster), group))
        << group.name;
  }
}

TEST(Features, FlankTellsABulgeFromAFlatAndARoughFace) {
  const auto flank = [](const auto& depth_m) {
    std::vector<Point> points;
    for (int i = -10; i <= 10; ++i)
      points.push_back({10 + depth_m(i), 0.1F * static_cast<float>(i), 0.6F, 0});
    return Group(Describe({.time = {}, .points = points, .face = {}, .box = {}, .footprint = {}}),
                 feature::kFlank);
  };
  constexpr std::size_t kRoughness = 2;
  constexpr std::size_t kBulge = 4;
  const auto wall = flank([](int /*i*/) { return 0.0F; });
  const auto bumper = flank([](int i) { return 0.003F * static_cast<float>(i * i); });
  const auto hedge = flank([](int i) { return i % 2 == 0 ? 0.1F : -0.1F; });
  EXPECT_NEAR(wall[kBulge], 0, 1e-3);
  EXPECT_NEAR(bumper[kBulge], 0.3 * 11 / 30, 1e-3);  // The curvature, times the variance across.
  EXPECT_NEAR(bumper[kRoughness], 0, 1e-3);
  EXPECT_NEAR(hedge[kRoughness], 0.1, 0.01);
}

TEST(Features, HaveDistinctNames) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < kFeatureCount; ++i) names.insert(FeatureName(i));
  EXPECT_EQ(names.size(), kFeatureCount);
}

TEST(Classifier, AsksTheModelOnlyAboutWhatHasAPossibleSize) {
  Forest says_cyclist(1);
  says_cyclist.MakeLeaf(0, {0, 0, 255, 0});
  const Classifier classifier(std::make_shared<Model>(says_cyclist));
  const auto points = Board(4, 4);
  Cluster cluster = ClusterOf(points);
  EXPECT_THAT(classifier.Classify(cluster), ElementsAre(0, 0, 1, 0));
  cluster.top_m = 3;
  EXPECT_THAT(classifier.Classify(cluster), ElementsAre(1, 0, 0, 0));
  cluster.top_m = -0.9F;
  EXPECT_THAT(classifier.Classify(cluster), ElementsAre(1, 0, 0, 0));
}

}  // namespace
}  // namespace lookout
